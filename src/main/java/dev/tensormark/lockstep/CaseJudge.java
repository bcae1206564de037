package dev.tensormark.lockstep;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Interruption;
import dev.tensormark.common.Reasons;
import dev.tensormark.common.Scratch;
import dev.tensormark.gate.Aspect;
import dev.tensormark.gate.Policy;
import dev.tensormark.gate.explain.Inquiry;
import dev.tensormark.lockstep.Matchup.Task;
import dev.tensormark.lockstep.Versions.Way;
import dev.tensormark.plan.Listed;
import dev.tensormark.project.Side;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Estimate;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.stats.Risk;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Gives one case at a time its verdicts, whether its benchmark is the same on both sides, edited, added or broken. */
final class CaseJudge implements AutoCloseable {
    private static final Pattern DOES_NOT_LINK = Pattern.compile(
            "NoSuch(Method|Field)|NoClassDefFound|ClassNotFound|(IncompatibleClassChange|AbstractMethod|IllegalAccess|Instantiation|Verify)Error");

    private final Versions versions;
    private final Interruption interruption;
    private final Policy policy;
    private final Set<Aspect> aspects;
    final List<List<Listed>> lists;
    final SideChanges changes;
    private final Function<CaseId, Declared> declared;
    /** How each verdict was reached, so that a profile is of the same thing. */
    private final Map<CaseId, Way> ways = new HashMap<>();

    /** Starts both sides. */
    CaseJudge(
            Lockstep.Starter starter,
            Side base,
            Side next,
            Heat.Machine machine,
            Interruption interruption,
            Policy policy,
            Set<Aspect> aspects)
            throws IOException {
        this.interruption = interruption;
        this.policy = policy;
        this.aspects = aspects;
        versions = new Versions(
                base, next, (one, other) -> new Matchup(new Hosts(starter, one, other), machine, interruption));
        try {
            declared = versions.asTheyAre().hosts.attempt(OptionalLong.empty(), (ofBase, ofNew) -> ofNew::declared);
            lists = versions.asTheyAre().hosts.lists();
            changes = new SideChanges(base, next, declared);
        } catch (SideFailure failure) {
            throw new BadInputException(failure.reason() + " Check that the jar holds JMH and runs on that JVM.");
        } catch (IOException | RuntimeException e) {
            versions.close();
            throw e;
        }
    }

    /** At most. A group has one for each member as well. */
    int verdictsOf(Pairing.Planned planned) throws IOException {
        if (planned.next() == null || (planned.base() == null && !changes.inOtherCode(planned))) {
            return 0;
        }
        int members = declared.apply(planned.next()).members();
        return ((members > 1 ? 1 + members : 1) + thresholds(planned).size()) * (isMeasuredTwice(planned) ? 2 : 1);
    }

    /** An edit of the benchmark could hide a change in what it measures. */
    boolean isMeasuredTwice(Pairing.Planned planned) throws IOException {
        return planned.isOnBothSides() && changes.edit(planned).isPresent() && changes.inOtherCode(planned);
    }

    boolean wasInterrupted() {
        return versions.asTheyAre().hosts.areRunning() ? interruption.isRequested() : interruption.wasTheCause();
    }

    Optional<Glance> glance(Pairing.Planned planned, Pace pace, long deadline, Risk risk) throws IOException {
        Task task = task(planned, pace, OptionalLong.of(deadline), risk);
        return isMeasuredTwice(planned)
                ? Optional.of(Glance.blind(task, "Its benchmark was edited, so it had no glance."))
                : Glance.at(task, versions.asTheyAre());
    }

    /** Nothing if the deadline passed before a verdict. */
    Optional<List<CaseVerdict>> judge(Pairing.Planned planned, Pace pace, OptionalLong deadline, Risk risk)
            throws IOException {
        Task task = task(planned, pace, deadline, risk);
        try {
            if (planned.next() == null) {
                return Optional.of(List.of(task.unmeasured(Verdict.MISSING, "Only the base side has it.")));
            }
            List<CaseVerdict> verdicts =
                    planned.base() == null ? withoutBase(task, "Only the new side has it.") : onBothSides(task);
            return Optional.of(verdicts.stream()
                    .map(one -> overhead(planned).isPresent()
                                    && one.verdict() == Verdict.REGRESSED
                                    && !one.pairs().isEmpty()
                            ? one.withBrokenBudgets(
                                    List.of("The overhead is over its budget, which is the threshold shown."))
                            : one)
                    .toList());
        } catch (SideFailure failure) {
            return failure.isOutOfTime()
                    ? Optional.empty()
                    : Optional.of(List.of(task.unmeasured(Verdict.MISSING, failure.reason())));
        }
    }

    /** How the new side fails on the case with nothing beside it, if it does. */
    Optional<String> failure(Pairing.Planned planned, Pace pace) throws IOException {
        try {
            versions.asTheyAre().runAlone(task(planned, pace, OptionalLong.empty(), Risk.ofOneCaseIn(1)), false);
            return Optional.empty();
        } catch (SideFailure failure) {
            return Optional.of(failure.reason());
        }
    }

    private List<CaseVerdict> onBothSides(Task whole) throws SideFailure, IOException {
        Pairing.Planned planned = whole.planned();
        Task task = isMeasuredTwice(planned) ? whole.halved() : whole;
        List<CaseVerdict> verdicts;
        try {
            verdicts = measure(task, Way.AS_THEY_ARE);
        } catch (SideFailure failure) {
            if (!failure.isOfTheBase()
                    || failure.isOutOfTime()
                    || Reasons.isAKill(failure.reason())
                    || interruption.wasTheCause()
                    || !changes.canBeRepaired(planned)) {
                throw failure;
            }
            Optional<List<CaseVerdict>> lent =
                    versions.baseLacksFiles() ? ifItRuns(task, Way.WITH_NEW_FILES) : Optional.empty();
            if (lent.isEmpty()) {
                return withoutBase(whole, failure.reason());
            }
            verdicts = Matchup.noted(
                    lent.get(),
                    List.of("The base ran with the files that only the new side has. Without them: "
                            + failure.reason()));
        }
        Optional<String> edit = changes.edit(planned);
        if (edit.isEmpty()) {
            return verdicts;
        }
        return isMeasuredTwice(planned)
                ? againstOneVersion(
                        task,
                        verdicts,
                        "The benchmark was edited (" + edit.get() + "), and other code or files changed too. ")
                : Matchup.noted(
                        verdicts,
                        List.of("Only the benchmark itself changed (" + edit.get()
                                + "). Each side ran its own version."));
    }

    /** The base's version comes first, since the edit may have dropped the very input that became slow. */
    private List<CaseVerdict> againstOneVersion(Task task, List<CaseVerdict> asTheyAre, String edited)
            throws SideFailure, IOException {
        Map<CaseId, Way> before = Map.copyOf(ways);
        for (Way way : List.of(Way.BASE_BENCHMARK_ON_BOTH, Way.NEW_BENCHMARK_ON_BOTH)) {
            Optional<List<CaseVerdict>> found;
            try {
                found = ifItRuns(task, way);
            } catch (SideFailure failure) {
                if (asTheyAre.stream().anyMatch(CaseVerdict::fails)) {
                    return Matchup.noted(asTheyAre, List.of(edited + "This is with each side's own version."));
                }
                if (failure.kind != SideFailure.Kind.BROKE || way != Way.BASE_BENCHMARK_ON_BOTH) {
                    throw failure;
                }
                return List.of(task.unmeasured(
                        Verdict.INCONCLUSIVE,
                        edited + "With each side's own version, it is " + brief(asTheyAre.get(0))
                                + ", but the base's version fails on the new code. " + failure.reason()));
            }
            if (found.isPresent()) {
                String version = "with the " + (way == Way.BASE_BENCHMARK_ON_BOTH ? "base's" : "new")
                        + " version of it on both sides";
                Map<CaseId, CaseVerdict> worst = new LinkedHashMap<>();
                asTheyAre.forEach(own -> worst.put(own.id(), own));
                found.get()
                        .forEach(same -> worst.merge(same.id(), same, (own, unused) -> {
                            if (isWorse(same, own)) {
                                return same.withNotes(List.of(edited + "This is " + version
                                        + ". With each side's own, it is " + brief(own) + "."));
                            }
                            ways.put(own.id(), before.getOrDefault(own.id(), Way.AS_THEY_ARE));
                            return own.withNotes(List.of(edited + "This is with each side's own version. It is "
                                    + brief(same) + " " + version + "."));
                        }));
                return List.copyOf(worst.values());
            }
        }
        return Matchup.noted(
                asTheyAre,
                List.of(edited + "Neither version could be measured on both sides, so each side ran its own."));
    }

    /** For a case that the base lacks or fails on. */
    private List<CaseVerdict> withoutBase(Task task, String why) throws SideFailure, IOException {
        boolean worthComparing = changes.inOtherCode(task.planned());
        Optional<List<CaseVerdict>> compared =
                worthComparing ? ifItRuns(task, Way.NEW_BENCHMARK_ON_BOTH) : Optional.empty();
        if (compared.isPresent()) {
            return Matchup.noted(compared.get(), List.of(why, "The new benchmark ran on both sides' code."));
        }
        versions.asTheyAre().runAlone(task, false);
        return List.of(task.unmeasured(Verdict.ADDED, why)
                .withNotes(List.of(
                        (worthComparing ? "It does not run on the base's code" : "Nothing else that it reaches changed")
                                + ", so it ran once, and works.")));
    }

    /** Nothing if the side that was put together for it fails. New code that hangs or throws under the old benchmark is no such excuse. */
    private Optional<List<CaseVerdict>> ifItRuns(Task task, Way way) throws SideFailure, IOException {
        try {
            return Optional.of(measure(task, way));
        } catch (SideFailure failure) {
            boolean excused = way == Way.BASE_BENCHMARK_ON_BOTH
                    ? !failure.isOfTheBase()
                            && DOES_NOT_LINK.matcher(failure.reason()).find()
                    : failure.isOfTheBase();
            if (!excused || failure.isOutOfTime() || interruption.wasTheCause()) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    private List<CaseVerdict> measure(Task task, Way way) throws SideFailure, IOException {
        List<CaseVerdict> verdicts = versions.get(way).measure(task.of(way.applyTo(task.planned())));
        verdicts.forEach(one -> ways.put(one.id(), way));
        return verdicts;
    }

    private static boolean isWorse(CaseVerdict one, CaseVerdict other) {
        List<Verdict> order = List.of(Verdict.IMPROVED, Verdict.UNCHANGED, Verdict.INCONCLUSIVE, Verdict.REGRESSED);
        return Comparator.comparing((CaseVerdict verdict) -> order.indexOf(verdict.verdict()))
                        .thenComparing(
                                verdict -> requireNonNullElse(verdict.estimate().ratio(), 0.0))
                        .compare(one, other)
                >= 0;
    }

    private static String brief(CaseVerdict one) {
        Double ratio = one.estimate().ratio();
        return one.verdict() + (ratio == null ? "" : String.format(Locale.ROOT, " (%+.1f%%)", 100 * (ratio - 1)));
    }

    /** The same verdicts, with the causes of a regression in time and of one in allocation. A group is profiled once. */
    List<CaseVerdict> explain(
            Pairing.Planned planned, List<CaseVerdict> verdicts, Pace pace, Risk risk, Runnable beforeProfiling)
            throws IOException {
        List<CaseVerdict> explained = new ArrayList<>();
        boolean timeIsExplained = false;
        for (CaseVerdict one : verdicts) {
            boolean allocation = one.id().equals(Aspect.ALLOCATION.of(planned.id()));
            if (one.verdict() != Verdict.REGRESSED || interruption.isRequested()) {
                explained.add(one);
            } else if (allocation || (!one.pairs().isEmpty() && !timeIsExplained)) {
                timeIsExplained |= !allocation;
                beforeProfiling.run();
                Way way = requireNonNull(ways.get(one.id()));
                explained.add(explain(
                        task(way.applyTo(planned), pace, OptionalLong.empty(), risk),
                        versions.get(way),
                        one,
                        allocation,
                        verdicts.get(0).pairs()));
            } else {
                explained.add(
                        one.withNotes(
                                List.of(
                                        "It was not profiled: --explain covers a benchmark's or a whole group's mean time, and allocation.")));
            }
        }
        return explained;
    }

    private static CaseVerdict explain(
            Task task, Matchup sides, CaseVerdict verdict, boolean allocation, List<CaseVerdict.Pair> judged)
            throws IOException {
        double warmUp =
                judged.isEmpty() ? 0 : judged.get(judged.size() - 1).baseFork().warmUpSeconds();
        try (Scratch files = new Scratch()) {
            Inquiry inquiry = new Inquiry(verdict, allocation, files.path());
            try {
                return sides.hosts.attempt(
                        OptionalLong.empty(),
                        (base, next) -> sides.start(task)
                                .explain(base, next, inquiry, Duration.ofMillis((long) (1e3 * warmUp))));
            } catch (SideFailure | IOException failure) {
                return inquiry.failed(Reasons.tidy(String.valueOf(failure.getMessage())));
            }
        }
    }

    CaseVerdict unmeasured(Pairing.Planned planned, Verdict verdict, String why) {
        return CaseVerdict.of(planned.id(), verdict, Estimate.NONE, threshold(planned), List.of(why));
    }

    private Task task(Pairing.Planned planned, Pace pace, OptionalLong deadline, Risk risk) {
        return new Task(planned, pace, deadline, risk, threshold(planned), thresholds(planned));
    }

    private Map<Aspect, Double> thresholds(Pairing.Planned planned) {
        Map<Aspect, Double> own = new EnumMap<>(Aspect.class);
        aspects.stream()
                .filter(aspect -> aspect.percent() == 0 || planned.id().mode().equals("sample"))
                .forEach(aspect -> own.put(
                        aspect, policy.thresholdFor(aspect.of(planned.id()), policy.thresholdFor(planned.id()))));
        return own;
    }

    private double threshold(Pairing.Planned planned) {
        return overhead(planned).orElseGet(() -> policy.thresholdFor(planned.id()));
    }

    private Optional<Double> overhead(Pairing.Planned planned) {
        return planned.base() == null || planned.next() == null
                ? Optional.empty()
                : policy.overheadFor(planned.base(), planned.next());
    }

    @Override
    public void close() {
        versions.close();
        changes.close();
    }
}
