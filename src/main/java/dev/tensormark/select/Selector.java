package dev.tensormark.select;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Scratch;
import dev.tensormark.project.BenchmarkClasses;
import dev.tensormark.project.Side;
import dev.tensormark.select.Part.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Finds how the change between two sides touches each case, from kept traces where they hold and new ones elsewhere. */
public final class Selector implements AutoCloseable {
    /** Random data makes some counts differ by chance, so the cases whose counts grew most are counted again. */
    private static final int MOST_RECOUNTED = 24;

    private static final int RECOUNTS = 2;

    private final BuildDiff diff;
    private final Means means;
    private final List<OneSide> sides;
    private final Map<Pair, Impact> impacts = new HashMap<>();

    /**
     * What tracing may use.
     *
     * @param patience for one case
     */
    public record Means(Scratch scratch, Path cache, int processors, Duration patience, Consumer<String> progress) {}

    /** A case as each side runs it. The base may lack it. */
    public record Pair(@Nullable TracedCase base, TracedCase next) {}

    /** What is known of one side's cases. */
    private final class OneSide {
        final Contents contents;
        final Tracing tracing;
        final Map<TracedCase, Exposure> exposures = new ConcurrentHashMap<>();
        final Map<TracedCase, String> failures = new ConcurrentHashMap<>();

        private final Map<TracedCase, String> keys = new ConcurrentHashMap<>();

        OneSide(Contents contents) {
            this.contents = contents;
            tracing = new Tracing(contents, means);
        }

        String key(TracedCase traced) {
            return keys.computeIfAbsent(traced, unused -> Uncheck.get(() -> KeptTraces.key(traced, contents.side)));
        }

        /** Takes a kept trace, if one holds for this side. */
        void restore(TracedCase traced) {
            kept().of(key(traced))
                    .filter(trace -> note(traced, trace))
                    .findFirst()
                    .ifPresent(trace -> kept().touch(key(traced), trace));
        }

        /** Says whether the trace holds for this side. It is noted for the other too, if it holds there. */
        boolean note(TracedCase traced, Trace trace) {
            List<Footprint> footprints = List.of(Footprint.of(trace, diff.base), Footprint.of(trace, diff.next));
            for (int i = 0; i < sides.size(); i++) {
                OneSide side = sides.get(i);
                if (footprints.get(i).fingerprint() == trace.fingerprint()
                        && (side == this || side.key(traced).equals(key(traced)))) {
                    Exposure exposure = side.exposures.computeIfAbsent(
                            traced, unused -> Exposure.of(trace, diff, footprints.get(0), footprints.get(1)));
                    // A case that throws the same in any JVM, before it has run anything that changed, is not affected.
                    boolean isBrokenAnyway =
                            trace.broken() && exposure.touches().isEmpty();
                    if (!trace.failure().isEmpty() && !isBrokenAnyway) {
                        side.failures.put(traced, trace.failure());
                    }
                }
            }
            return exposures.containsKey(traced);
        }

        boolean lacks(TracedCase traced) {
            return !exposures.containsKey(traced) && !failures.containsKey(traced);
        }

        void take(TracedCase traced, Attempt attempt) {
            Trace trace = attempt.trace();
            if (trace == null) {
                failures.put(traced, attempt.failure());
            } else {
                kept().keep(key(traced), trace);
                note(traced, trace);
            }
        }
    }

    public Selector(Side base, Side next, Means means) throws IOException {
        this.means = means;
        diff = new BuildDiff(base, next);
        sides = List.of(new OneSide(diff.base), new OneSide(diff.next));
    }

    private KeptTraces kept() {
        return new KeptTraces(means.cache());
    }

    /**
     * Traces what is needed to know these cases' impacts.
     *
     * @param ranking whether their counts are wanted, even for a case that is affected whatever it runs
     */
    public void trace(Collection<Pair> cases, boolean ranking, BooleanSupplier isCalledOff) throws IOException {
        List<Pair> open = cases.stream()
                .filter(pair -> !impacts.containsKey(pair))
                .filter(pair -> givens(pair).isEmpty()
                        ? !diff.isEmpty()
                        : ranking || diff.editedBenchmark().isPresent())
                .toList();
        if (open.isEmpty()) {
            return;
        }
        OneSide base = sides.get(0);
        OneSide next = sides.get(1);
        try {
            fill(next, open.stream().map(Pair::next), "tracing", isCalledOff);
            // A case that cannot be traced on one side is affected, whatever it does on the other.
            fill(
                    base,
                    open.stream()
                            .filter(pair -> !next.failures.containsKey(pair.next))
                            .map(Pair::base)
                            .filter(Objects::nonNull),
                    "tracing the base",
                    isCalledOff);
            open.forEach(pair -> impacts.put(pair, fromTraces(pair)));
            for (int round = 0; ranking && round < RECOUNTS; round++) {
                recount(open, isCalledOff);
            }
        } finally {
            sides.forEach(side -> side.tracing.close());
        }
        kept().prune();
    }

    private void fill(OneSide side, Stream<TracedCase> cases, String label, BooleanSupplier isCalledOff)
            throws IOException {
        List<TracedCase> all = cases.distinct().toList();
        all.parallelStream().filter(side::lacks).forEach(side::restore);
        side.tracing.trace(all.stream().filter(side::lacks).toList(), label, isCalledOff, side::take);
    }

    /** The least growth that any count shows is kept. */
    private void recount(List<Pair> cases, BooleanSupplier isCalledOff) throws IOException {
        List<Pair> most = cases.stream()
                .filter(pair -> impact(pair).growth() > Shortlist.NOTABLE_GROWTH)
                .sorted(Comparator.comparingDouble(pair -> -impact(pair).growth()))
                .limit(MOST_RECOUNTED)
                .toList();
        Map<TracedCase, List<Trace.Work>> ofBase =
                count(sides.get(0), most.stream().map(pair -> requireNonNull(pair.base)), isCalledOff);
        Map<TracedCase, List<Trace.Work>> ofNew =
                count(sides.get(1), most.stream().map(Pair::next), isCalledOff);
        for (Pair pair : most) {
            List<Trace.Work> before = ofBase.get(pair.base);
            List<Trace.Work> after = ofNew.get(pair.next);
            Impact impact = impact(pair);
            if (before != null && after != null) {
                impacts.put(
                        pair,
                        new Impact(
                                impact.touches(),
                                Math.min(impact.growth(), Trace.Work.growth(before, after)),
                                impact.traced()));
            }
        }
    }

    private static Map<TracedCase, List<Trace.Work>> count(
            OneSide side, Stream<TracedCase> cases, BooleanSupplier isCalledOff) throws IOException {
        Map<TracedCase, List<Trace.Work>> spans = new ConcurrentHashMap<>();
        side.tracing.trace(
                cases.distinct().toList(),
                "counting again",
                isCalledOff,
                (traced, attempt) ->
                        Optional.ofNullable(attempt.trace()).ifPresent(trace -> spans.put(traced, trace.spans())));
        return spans;
    }

    /** For a case that was given to {@link #trace}. */
    public Impact impact(Pair pair) {
        Impact impact = impacts.getOrDefault(pair, Impact.NONE);
        for (Part part : givens(pair)) {
            impact = impact.with(part);
        }
        return impact;
    }

    /** What affects a case whatever it runs. */
    private List<Part> givens(Pair pair) {
        List<Part> parts = new ArrayList<>(diff.forAll.stream().toList());
        if (pair.base == null) {
            parts.add(new Part(Kind.NEW_CASE, pair.next.id().benchmark()));
        } else if (!pair.base.id().equals(pair.next.id())) {
            parts.add(new Part(Kind.PARAMETERS, ""));
        } else if (!pair.base.jvmArgs().equals(pair.next.jvmArgs())) {
            parts.add(new Part(Kind.SETTINGS, ""));
        }
        return parts;
    }

    private Impact fromTraces(Pair pair) {
        Exposure ofBase = pair.base == null ? null : sides.get(0).exposures.get(pair.base);
        Exposure ofNew = sides.get(1).exposures.get(pair.next);
        Map<Part, Impact.Touch> touches = new HashMap<>();
        Stream.of(ofBase, ofNew)
                .filter(Objects::nonNull)
                .forEach(exposure ->
                        exposure.touches().forEach((part, touch) -> touches.merge(part, touch, Impact.Touch::and)));
        Impact impact = new Impact(
                touches,
                ofBase == null || ofNew == null ? 0 : Trace.Work.growth(ofBase.spans(), ofNew.spans()),
                Duration.ofMillis(ofNew == null ? 0 : ofNew.millis()));
        String failure = sides.get(1)
                .failures
                .getOrDefault(
                        pair.next,
                        pair.base == null ? null : sides.get(0).failures.get(pair.base));
        return failure != null && (impact.isAffected() || diff.goesBeyondBuildFiles())
                ? impact.with(new Part(Kind.UNTRACED, failure))
                : impact;
    }

    /** Whether a benchmark's own classes differ, so that only its trace can tell {@link #edit} from {@link #touchesOtherCode}. */
    public boolean benchmarksWereEdited() {
        return diff.editedBenchmark().isPresent();
    }

    /** A class of the case's own benchmark that differs. */
    public Optional<String> edit(Pair pair) {
        return !wasTraced(pair)
                ? diff.editedBenchmark()
                : impact(pair).touches().keySet().stream()
                        .filter(part -> isOfTheBenchmarks(part) && !BenchmarkClasses.isGenerated(part.type()))
                        .map(part -> BuildDiff.label(part.type()))
                        .sorted()
                        .findFirst();
    }

    /** Whether the case can meet a change in anything but its benchmark, its parameters and its build's settings. */
    public boolean touchesOtherCode(Pair pair) {
        return (!wasTraced(pair) && diff.otherCodeOrData().isPresent())
                || impact(pair).touches().keySet().stream()
                        .anyMatch(part -> !isOfTheBenchmarks(part)
                                && !EnumSet.of(Kind.NEW_CASE, Kind.SETTINGS, Kind.PARAMETERS, Kind.UNTRACED)
                                        .contains(part.kind()));
    }

    private boolean wasTraced(Pair pair) {
        return sides.get(1).exposures.containsKey(pair.next)
                && !sides.get(1).failures.containsKey(pair.next);
    }

    private boolean isOfTheBenchmarks(Part part) {
        return part.isCode() && diff.isBenchmark(part.type());
    }

    /** Two modules can each have a class of one name. A case of one must not stand for a change in the other's. */
    public Impact acrossModules(Impact impact) {
        Map<Part, Impact.Touch> touches = new HashMap<>();
        impact.touches()
                .forEach((part, touch) -> touches.put(
                        new Part(
                                part.kind(), part.name() + " " + diff.base.digest(part) + " " + diff.next.digest(part)),
                        touch));
        return new Impact(touches, impact.growth(), impact.traced());
    }

    /** Its digest tells it from a method of the same name in another module. */
    public record ChangedMethod(String label, long digest) {}

    /** Each new or changed method, and whether any traced case ran it. */
    public Map<ChangedMethod, Boolean> coverage() {
        Set<Part> run = impacts.values().stream()
                .flatMap(impact -> impact.touches().entrySet().stream())
                .filter(touch -> touch.getValue().contact() != Contact.CALLABLE)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        return diff.changedMethods()
                .collect(Collectors.toMap(
                        method -> new ChangedMethod(method.label(), diff.next.digest(method)),
                        method -> run.contains(method)
                                || run.contains(new Part(Kind.RESOURCE, method.type() + Contents.CLASS)),
                        Boolean::logicalAnd));
    }

    @Override
    public void close() {
        diff.close();
    }
}
