package dev.tensormark.gate.explain;

import static java.util.Objects.requireNonNull;

import dev.tensormark.gate.Finding;
import dev.tensormark.measure.OwnProfile;
import dev.tensormark.result.Explanation;
import dev.tensormark.result.ScoreUnit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Looks into one regression: says how to start the profiled forks, and makes sense of what they leave behind. */
public final class Inquiry {
    public static final int PAIRS = 4;

    /** For both sides of a pair together. */
    public static final Duration TIMED = Duration.ofSeconds(4);

    /** A profile that lacks more of a side's time than this may lack the cause. */
    private static final double MUCH_UNSAMPLED = 0.2;

    private final Finding finding;
    private final boolean allocation;
    private final Path folder;
    private final List<Stacks> base = new ArrayList<>();
    private final List<Stacks> next = new ArrayList<>();
    private boolean operators;

    /** What one fork did while it was timed. Its seconds and bytes are those of all its calling threads. */
    public record Timed(Instant from, double operations, double seconds, double bytes) {}

    public record Answer(Explanation explanation, List<String> notes) {}

    /** The folder is for the forks' files. */
    public Inquiry(Finding finding, boolean allocation, Path folder) {
        this.finding = finding;
        this.allocation = allocation;
        this.folder = folder;
    }

    /** For the next fork of the base side (0) or the new side (1). */
    public List<String> jvmArgs(int side) throws IOException {
        List<String> options = new ArrayList<>(recording(side).jvmArgs(allocation));
        if (!allocation) {
            options.add(OwnProfile.wantedIn(ownProfile(side)));
        }
        return options;
    }

    /** Reads the files of the pair that has just ended. */
    public void add(Timed ofBase, Timed ofNext) throws IOException {
        operators = Files.exists(ownProfile(0)) && Files.exists(ownProfile(1));
        double whole = (allocation ? ofBase.bytes : ofBase.seconds) / ofBase.operations;
        // The machine's speed differs from pair to pair, and hardly within one.
        base.add(read(0, ofBase).times(1 / ofBase.operations / whole));
        next.add(read(1, ofNext).times(1 / ofNext.operations / whole));
    }

    /** The base side's costs add up to its score. */
    public Answer conclude() {
        Difference difference = new Difference(base, next);
        Function<List<String>, String> owner =
                operators ? stack -> stack.get(0) : new Owners(Stacks.sumOf(base), Stacks.sumOf(next))::of;
        double score = requireNonNull(finding.estimate().baseScore());
        String unit = requireNonNull(finding.estimate().unit());
        if (!allocation && ScoreUnit.parse(unit).orElseThrow().isRate()) {
            // A rate is that of all threads together.
            double seconds = ScoreUnit.parse(unit).orElseThrow().toCost(score)
                    * finding.id().threads();
            unit = seconds < 1e-6 ? "ns/op" : seconds < 1e-3 ? "us/op" : "ms/op";
            score = ScoreUnit.parse(unit).orElseThrow().fromCost(seconds);
        }
        List<Explanation.Cause> grown = difference.causes(owner, score, unit);
        List<Explanation.Cause> causes = grown.stream()
                .filter(cause -> !cause.name().equals(Explanation.UNSAMPLED))
                .toList();
        List<String> notes = new ArrayList<>();
        if (causes.isEmpty()) {
            notes.add(
                    "The profiles show no clear cause: no one part grew by more than their noise. The flame graph on the page shows all that they saw.");
        }
        if (causes.size() < grown.size() || Math.max(unsampled(base), unsampled(next)) > MUCH_UNSAMPLED) {
            notes.add(String.format(
                    Locale.ROOT,
                    "The Flight Recorder missed %.0f%% of the base side's time and %.0f%% of the new side's, so a cause may be missing. It does not see garbage collection, and before JDK 25 it loses many samples in small methods.",
                    100 * unsampled(base),
                    100 * unsampled(next)));
        }
        return new Answer(new Explanation(causes, difference.frames()), notes);
    }

    public static Answer failed(String why) {
        return new Answer(
                new Explanation(List.of(), List.of()),
                List.of("It could not be profiled, which needs a JVM with the Flight Recorder. " + why));
    }

    private static double unsampled(List<Stacks> forks) {
        Stacks all = Stacks.sumOf(forks);
        return all.total() == 0
                ? 0
                : all.costs()
                                .getOrDefault(List.of(Explanation.UNSAMPLED), Cost.ZERO)
                                .amount()
                        / all.total();
    }

    private Stacks read(int side, Timed timed) throws IOException {
        if (operators) {
            Map<List<String>, Cost> parts = new HashMap<>();
            OwnProfile.read(ownProfile(side))
                    .forEach(part ->
                            parts.merge(List.of(part.kind(), part.name()), new Cost(part.share(), 0), Cost::plus));
            return new Stacks(parts).filledTo(1, "(outside the operators)").times(timed.seconds);
        }
        if (!allocation) {
            return recording(side).time(timed.from).filledTo(timed.seconds, Explanation.UNSAMPLED);
        }
        Stacks sites = recording(side).allocation(timed.from);
        return sites.total() == 0 ? sites : sites.times(timed.bytes / sites.total());
    }

    private FlightRecording recording(int side) {
        return new FlightRecording(folder.resolve(next.size() + "-" + side + ".jfr"));
    }

    private Path ownProfile(int side) {
        return folder.resolve(next.size() + "-" + side + ".json");
    }
}
