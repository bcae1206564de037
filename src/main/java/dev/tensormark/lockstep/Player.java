package dev.tensormark.lockstep;

import dev.tensormark.plan.Listed;
import dev.tensormark.result.CaseId;
import dev.tensormark.stats.PairedCosts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;

/** One side as the lockstep loop sees it. It runs one fork at a time. */
interface Player extends AutoCloseable {
    /**
     * One turn to take.
     *
     * @param iteration the length of the iteration that it is part of, if the fork is spliced, and else zero
     * @param finish whether to end the fork as soon as JMH can; a score then says that it was the last
     * @param leadIn of untimed calls before it, if the fork was made ready for that
     */
    record Order(Duration length, Duration iteration, int batch, boolean warmUp, boolean finish, Duration leadIn) {}

    /**
     * One turn as the fork measured it.
     *
     * @param seconds how long its calls ran
     * @param compileMillis from the fork's start
     * @param closes whether an iteration ended with it, as one does with every turn of a fork that is not spliced
     * @param unevenness 1 if threads that do the same work had the same speed, and else more
     * @param members the costs of a group's methods
     * @param counters the {@code @AuxCounters}, which count from the iteration's start
     * @param bytes allocated for each operation; negative if the JVM does not tell
     * @param samples how many calls took each time, if the fork takes samples
     */
    record Score(
            PairedCosts.Turn turn,
            String unit,
            double seconds,
            long calls,
            long compileMillis,
            boolean closes,
            boolean last,
            double unevenness,
            Map<String, Double> members,
            Map<String, Counter> counters,
            double bytes,
            Map<Double, Long> samples) {
        /** With each operation taken as so many. */
        Score dividedBy(int parts) {
            Map<String, Double> costs = new TreeMap<>(members);
            costs.replaceAll((member, cost) -> cost / parts);
            return parts == 1
                    ? this
                    : new Score(
                                    new PairedCosts.Turn(turn.cost() / parts, turn.operations() * parts),
                                    unit,
                                    seconds,
                                    calls,
                                    compileMillis,
                                    closes,
                                    last,
                                    unevenness,
                                    costs,
                                    counters,
                                    bytes / parts,
                                    samples)
                            .withSamplesTimes(1.0 / parts);
        }

        Score withSamplesTimes(double factor) {
            Map<Double, Long> scaled = new HashMap<>();
            samples.forEach((time, count) -> scaled.merge(time * factor, count, Long::sum));
            return new Score(
                    turn,
                    unit,
                    seconds,
                    calls,
                    compileMillis,
                    closes,
                    last,
                    unevenness,
                    members,
                    counters,
                    bytes,
                    scaled);
        }
    }

    record Counter(double score, String unit) {}

    /** Waits for the side to start, and returns its benchmarks. */
    List<Listed> awaitList() throws SideFailure;

    Declared declared(CaseId id);

    /** Makes later forks of the case keep iterations across turns, and says whether it has any use for that. */
    boolean splice(CaseId id) throws SideFailure;

    /** Starts a fork that ends after so many turns, or for 0 when it is told to. */
    void startFork(CaseId id, List<String> profileJvmArgs, int turns) throws SideFailure;

    /** Waits until the fork is ready for its first turn. */
    void awaitFork() throws SideFailure;

    void go(Order order) throws SideFailure;

    /** Waits for the turn's end and, unless it was the last, until the fork is ready for another. */
    Score awaitScore() throws SideFailure;

    /** From then on, on the clock of {@link System#nanoTime}, waiting for this side fails with {@link SideFailure.Kind#OUT_OF_TIME}. */
    void stopAt(OptionalLong deadline);

    /** Whether the fork stopped using the processor within the limit. */
    boolean awaitQuiet(Duration limit);

    /** Waits for the fork's exit after its last turn, and returns what it printed. */
    String awaitEnd() throws SideFailure;

    /** A file that changed since this side started, of those that it has no copy of and shares with the other. */
    default Optional<Path> changedSharedFile() throws IOException {
        return Optional.empty();
    }

    /** Kills whatever still runs. */
    @Override
    void close();
}
