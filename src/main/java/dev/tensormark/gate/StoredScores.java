package dev.tensormark.gate;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict.Estimate;
import dev.tensormark.result.Measurement;
import dev.tensormark.stats.Change;
import dev.tensormark.stats.Interval;
import dev.tensormark.stats.Risk;
import dev.tensormark.stats.Spreads;
import dev.tensormark.stats.StoredCosts;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Finds the change in one figure that both sides stored. */
record StoredScores(CaseId id, StoredCase base, StoredCase next, double threshold, Risk risk, Noise noise) {

    /**
     * What is known of the noise between two runs.
     *
     * @param drift the factor by which two runs of the same code can differ in this figure, with their forks showing none of it
     * @param suiteDrift the same, as far as the other cases of these two runs show it
     */
    record Noise(Spreads spreads, double drift, double suiteDrift) {}

    /** The factor by which mean times drift on a shared machine, whose speed nearly halves while a neighbour uses the same core. */
    static final double DRIFT = 1.9;

    private static final double BEYOND_ROUNDING = 2;
    private static final int RANGES_OF_DRIFT = 4;

    /** A few runs can agree by luck, so only a change of this factor or more may be judged by their forks alone. */
    private static final double BEYOND_DRIFT = 1.5;

    /** Whether there are enough forks or runs to estimate the noise. Otherwise the case needs no share of the risk. */
    static boolean canJudge(StoredCase base, StoredCase next) {
        int baseRuns = base.runCosts().length;
        int nextRuns = next.runCosts().length;
        return baseRuns > 0
                && nextRuns > 0
                && (baseRuns + nextRuns > 2 || Math.min(base.forkCosts().length, next.forkCosts().length) > 1);
    }

    Finding find() {
        double[] baseRuns = base.runCosts();
        double[] nextRuns = next.runCosts();

        boolean vague = baseRuns.length < base.runs().size()
                || nextRuns.length < next.runs().size();
        if (vague
                && batchSizesAgree()
                && next.costBounds(false).max().orElseThrow()
                        > BEYOND_ROUNDING
                                * (1 + threshold)
                                * base.costBounds(true).max().orElseThrow()) {
            return finding(
                    new CaseReason.ManyTimesWorse(
                            base.last().primary(), next.last().primary()),
                    Estimate.NONE);
        }
        if (baseRuns.length == 0 || nextRuns.length < next.runs().size()) {
            return finding(CaseReason.Plain.NO_EXACT_SCORE, Estimate.NONE);
        }
        if (!batchSizesAgree()) {
            return finding(CaseReason.Plain.BATCH_SIZES_DIFFER, Estimate.NONE);
        }
        Estimate scores = Estimate.ofCosts(
                StoredCosts.geometricMean(baseRuns),
                StoredCosts.geometricMean(nextRuns),
                base.last().primary().unit());

        if (baseRuns.length + nextRuns.length > 2) {
            Interval interval = StoredCosts.byRuns(baseRuns, nextRuns, next.forkCosts(), risk);
            if (interval.judge(threshold) == Change.INCONCLUSIVE
                    && Math.max(interval.ratio(), 1 / interval.ratio()) >= BEYOND_DRIFT) {
                interval = againstEveryRun(interval.ratio())
                        .filter(all -> all.judge(threshold) != Change.INCONCLUSIVE)
                        .orElse(interval);
            }
            return decide(
                    scores,
                    interval,
                    baseRuns.length + " and " + nextRuns.length + " runs",
                    () -> CaseReason.Plain.RUNS_DIFFER);
        }
        return byForks(scores, nextRuns[0] / baseRuns[0]);
    }

    /**
     * A few runs say so little about their spread that even a doubling fits their interval. This one holds what the forks say
     * of every new run against every base run, and leaves room for more drift than the base runs show.
     */
    private Optional<Interval> againstEveryRun(double ratio) {
        if (Stream.of(base, next)
                .flatMap(side -> side.eachRun().stream())
                .anyMatch(run -> run.runCosts().length == 0 || run.forkCosts().length < 2)) {
            return Optional.empty();
        }
        List<Interval> each = base.eachRun().stream()
                .flatMap(before -> next.eachRun().stream()
                        .map(now -> StoredCosts.byForks(
                                now.runCosts()[0] / before.runCosts()[0], before.forkCosts(), now.forkCosts(), risk)))
                .toList();
        DoubleSummaryStatistics runs = DoubleStream.of(base.runCosts()).summaryStatistics();
        double room = Math.pow(runs.getMax() / runs.getMin(), runs.getCount() < 3 ? 1 : RANGES_OF_DRIFT);
        return Optional.of(new Interval(
                ratio,
                each.stream().mapToDouble(Interval::low).min().orElseThrow() / room,
                each.stream().mapToDouble(Interval::high).max().orElseThrow() * room));
    }

    private Finding byForks(Estimate scores, double ratio) {
        double[] baseForks = base.forkCosts();
        double[] nextForks = next.forkCosts();
        int fewest = Math.min(baseForks.length, nextForks.length);
        if (fewest < 2) {
            return finding(fewest == 0 ? CaseReason.Plain.NO_RAW_DATA : CaseReason.Plain.ONE_FORK, scores);
        }
        Interval interval = StoredCosts.byForks(ratio, baseForks, nextForks, risk, noise.spreads);
        String basis = baseForks.length + " and " + nextForks.length + " forks";
        Change byForks = interval.judge(threshold);
        if ((byForks == Change.REGRESSED && interval.low() <= noise.drift && ratio <= noise.suiteDrift)
                || (byForks == Change.IMPROVED && interval.high() >= 1 / noise.drift)) {
            Estimate estimate = scores.within(ratio, interval.low(), interval.high(), basis);
            return byForks == Change.REGRESSED
                    ? finding(CaseReason.Plain.MAY_BE_DRIFT, estimate)
                    : finding(CaseReason.Plain.NOT_SLOWER, estimate)
                            .noting(List.of(CaseReason.Plain.MAY_BE_DRIFT.text()));
        }
        return decide(
                scores,
                interval,
                basis,
                () -> new CaseReason.ForksDiffer(
                        StoredCosts.forksToSettle(ratio, baseForks, nextForks, threshold, risk)));
    }

    private boolean batchSizesAgree() {
        return Stream.concat(base.runs().stream(), next.runs().stream())
                        .map(run -> run.conditions().get(Measurement.BATCH_SIZE))
                        .filter(Objects::nonNull)
                        .distinct()
                        .count()
                <= 1;
    }

    private Finding decide(Estimate scores, Interval interval, String basis, Supplier<CaseReason> ifUndecided) {
        return finding(
                CaseReason.of(interval.judge(threshold), ifUndecided),
                scores.within(interval.ratio(), interval.low(), interval.high(), basis));
    }

    private Finding finding(CaseReason reason, Estimate estimate) {
        return Finding.of(id, reason, estimate, threshold);
    }
}
