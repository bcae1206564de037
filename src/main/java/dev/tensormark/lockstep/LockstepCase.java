package dev.tensormark.lockstep;

import static java.util.Objects.requireNonNull;

import dev.tensormark.fork.FixtureFacts;
import dev.tensormark.gate.Differences;
import dev.tensormark.lockstep.ForkPair.Half;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Estimate;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.stats.Change;
import dev.tensormark.stats.Interval;
import dev.tensormark.stats.PairedCosts;
import dev.tensormark.stats.Risk;
import dev.tensormark.stats.StoredCosts;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Adds pairs of forks to one case until its verdict is clear or its time is spent. */
final class LockstepCase {
    private final Pairing.Planned planned;
    private final Pace pace;
    private final LongSupplier clock;
    private final double threshold;
    private final PairedCosts costs;
    private final List<Half> base = new ArrayList<>();
    private final List<Half> next = new ArrayList<>();

    LockstepCase(Pairing.Planned planned, Pace pace, double threshold, Risk risk, LongSupplier clock) {
        this.planned = planned;
        this.pace = pace;
        this.clock = clock;
        this.threshold = threshold;
        costs = new PairedCosts(threshold, risk);
    }

    CaseVerdict measure(Player baseSide, Player newSide) throws SideFailure, IOException {
        long start = clock.getAsLong();
        while (true) {
            addPair(baseSide, newSide);
            // An all-clear waits for enough calls to have met a cost that comes at random, once in a thousand.
            Optional<PairedCosts.Finding> clear = costs.earlyFinding()
                    .filter(finding ->
                            finding.change() == Change.REGRESSED || calls().getSum() >= 4 * Pace.CALLS_FOR_RARE_COSTS);
            Duration spent = Duration.ofNanos(clock.getAsLong() - start);
            if (clear.isPresent() || spent.plus(spent.dividedBy(costs.pairs())).compareTo(pace.maxTime()) > 0) {
                return verdict(clear.or(costs::lastFinding));
            }
        }
    }

    /** Going first has a small effect of its own, so the sides take it in turn. */
    private void addPair(Player baseSide, Player newSide) throws SideFailure {
        int baseIndex = costs.pairs() % 2;
        baseSide.startFork(requireNonNull(planned.base()), planned.jvmArgs());
        newSide.startFork(requireNonNull(planned.next()), planned.jvmArgs());
        List<Half> halves = new ForkPair(
                        baseIndex == 0 ? List.of(baseSide, newSide) : List.of(newSide, baseSide), pace, clock)
                .run();
        base.add(halves.get(baseIndex));
        next.add(halves.get(1 - baseIndex));
        costs.add(halves.get(baseIndex).turns(), halves.get(1 - baseIndex).turns());
    }

    private CaseVerdict verdict(Optional<PairedCosts.Finding> finding) throws IOException {
        Estimate estimate = Estimate.ofCosts(
                meanCost(base), meanCost(next), base.get(0).scores().get(0).unit());
        Verdict verdict = Verdict.INCONCLUSIVE;
        List<String> notes = new ArrayList<>(planned.notes());
        if (finding.isPresent()) {
            Interval interval = finding.get().interval();
            estimate = estimate.within(interval.ratio(), interval.low(), interval.high(), costs.pairs() + " pairs");
            verdict = Verdict.valueOf(finding.get().change().name());
            if (finding.get().ofTypicalTurns()) {
                notes.add("The change is that of the typical turn. The means point the same way, but are noisier.");
            }
        }
        if (verdict == Verdict.INCONCLUSIVE) {
            notes.add("The time ran out before the verdict was clear. Raise --max-time.");
        } else if (verdict != Verdict.REGRESSED && calls().getMin() < 1000) {
            notes.add("A fork made fewer than 1,000 calls, so a cost as rare as that may have gone unseen.");
        }
        if (Stream.of(base, next).anyMatch(side -> side.stream().allMatch(Half::restless))) {
            notes.add("A side kept the processor busy between its turns, which slows the other side.");
        }
        notes.addAll(Differences.inFacts(
                FixtureFacts.foundIn(base.get(0).printed()),
                FixtureFacts.foundIn(next.get(0).printed())));
        return CaseVerdict.of(planned.id(), verdict, estimate, threshold, notes);
    }

    private LongSummaryStatistics calls() {
        return next.stream().mapToLong(Half::calls).summaryStatistics();
    }

    /** Averaged over pairs as the ratio is, so that the two scores give that ratio. */
    private static double meanCost(List<Half> side) {
        return StoredCosts.geometricMean(side.stream()
                .mapToDouble(half -> PairedCosts.Turn.meanCost(half.turns()))
                .toArray());
    }
}
