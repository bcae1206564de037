package dev.tensormark.gate;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict.Estimate;
import dev.tensormark.result.Histogram;
import dev.tensormark.result.Measurement;
import dev.tensormark.result.Metric;
import dev.tensormark.result.ScoreUnit;
import dev.tensormark.stats.Interval;
import dev.tensormark.stats.Percentiles;
import dev.tensormark.stats.Risk;
import dev.tensormark.stats.Spreads;
import dev.tensormark.stats.StoredCosts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** One metric of a case that both sides stored. */
record StoredMetric(ExtraMetric metric, StoredCase base, StoredCase next, String unit) {
    /** A run keeps only its worst fork's memory and load time, so their noise cannot be measured and is taken to be this. */
    private static final Map<ExtraMetric, Double> ASSUMED_NOISE =
            Map.of(ExtraMetric.MEMORY, 1.15, ExtraMetric.LOAD, 2.0);

    /** Any unit in which a score is its own cost. */
    private static final String AS_IS = "s/op";

    /** Empty unless every run of both sides has it. */
    static Optional<StoredMetric> of(ExtraMetric metric, StoredCase base, StoredCase next) {
        Measurement model = base.last();
        return scoredBy(metric, base, model.unit())
                .flatMap(before -> scoredBy(metric, next, model.unit())
                        .map(now -> new StoredMetric(
                                metric, before, now, model.primary().unit())));
    }

    /** Why a run lacks the metric. Empty if the metric does not apply to this case. */
    static Optional<CaseReason> whyMissing(ExtraMetric metric, StoredCase base, StoredCase next) {
        if (metric.isATail()) {
            return Optional.of(new CaseReason.TooFewSamples(Percentiles.samplesNeeded(metric.percent()), null));
        }
        return !metric.isAFact()
                        || Stream.of(base, next)
                                .anyMatch(side -> metric.in(side.facts()).isPresent())
                ? Optional.of(CaseReason.Plain.METRIC_NOT_RECORDED)
                : Optional.empty();
    }

    Optional<String> remark() {
        return metric.remark(value(base), value(next), unit);
    }

    boolean canBeJudged() {
        return metric.isAFact() || StoredScores.canJudge(base, next);
    }

    Finding find(CaseId id, double asked, Risk risk) {
        Estimate values = metric.estimate(value(base), value(next), unit);
        Double noise = ASSUMED_NOISE.get(metric);
        // With less, two equal figures could never be called unchanged.
        double threshold = noise == null ? metric.threshold(asked, value(base)) : noise * (1 + asked) - 1;
        if (noise != null) {
            double ratio = value(next) / value(base);
            Interval interval = new Interval(ratio, ratio / noise, ratio * noise);
            return Finding.of(
                            metric.of(id),
                            CaseReason.of(interval.judge(threshold), () -> CaseReason.Plain.RUNS_DIFFER),
                            values.within(ratio, interval.low(), interval.high(), "worst forks"),
                            threshold)
                    .noting(
                            List.of(
                                    "A run keeps one such figure, so the interval is assumed and not measured. ab measures it."));
        }
        if (metric == ExtraMetric.ALLOCATION && (base.contradictsItsRawData() || next.contradictsItsRawData())) {
            return Finding.blank(metric.of(id), CaseReason.Plain.CONTRADICTS_RAW_DATA, threshold);
        }
        Finding found = new StoredScores(
                        metric.of(id),
                        base,
                        next,
                        threshold,
                        risk,
                        new StoredScores.Noise(
                                Spreads.UNKNOWN,
                                // A tail moves with the machine even more than a mean does, and allocation not at all.
                                metric == ExtraMetric.ALLOCATION ? 1 : 1.5 * StoredScores.DRIFT,
                                Double.POSITIVE_INFINITY))
                .find();
        Estimate within = found.estimate();
        return Finding.of(
                found.id(),
                found.reason(),
                new Estimate(
                        requireNonNullElse(within.ratio(), values.ratio()),
                        within.low(),
                        within.high(),
                        values.baseScore(),
                        values.newScore(),
                        values.unit(),
                        within.basis()),
                threshold);
    }

    private static double value(StoredCase side) {
        return StoredCosts.geometricMean(side.runCosts());
    }

    /** The case as if the metric were its score. */
    private static Optional<StoredCase> scoredBy(ExtraMetric metric, StoredCase side, ScoreUnit unit) {
        List<Measurement> runs = new ArrayList<>();
        for (Measurement run : side.runs()) {
            stored(metric, run, side.facts(), unit)
                    .filter(found -> found.score() > 0 && Double.isFinite(found.score()))
                    .ifPresent(found ->
                            runs.add(new Measurement(run.id(), found, Map.of(), null, List.of(), run.conditions())));
        }
        return runs.size() < side.runs().size()
                ? Optional.empty()
                : Optional.of(new StoredCase(side.id(), runs, Map.of(), null));
    }

    private static Optional<Metric> stored(
            ExtraMetric metric, Measurement run, Map<String, Object> facts, ScoreUnit unit) {
        if (metric.isAFact()) {
            return metric.in(facts).stream()
                    .mapToObj(value -> new Metric(value, AS_IS, false, List.of()))
                    .findFirst();
        }
        if (metric == ExtraMetric.ALLOCATION) {
            return Optional.ofNullable(run.secondary().get(Budgets.ALLOCATION))
                    .map(bytes -> new Metric(
                            ExtraMetric.bytes(bytes.score()),
                            AS_IS,
                            false,
                            bytes.forkMeans().stream().map(ExtraMetric::bytes).toList()));
        }
        Histogram calls = run.calls();
        if (calls == null || calls.total() < Percentiles.samplesNeeded(metric.percent())) {
            return Optional.empty();
        }
        Function<Histogram, Double> percentile = some ->
                unit.fromCost(run.unit().toCost(Percentiles.of(metric.percent(), some.values(), some.counts())));
        List<Double> forks = calls.forkTails().stream().map(percentile).toList();
        return Optional.of(new Metric(
                StoredCosts.geometricMean(
                        forks.stream().mapToDouble(Double::doubleValue).toArray()),
                AS_IS,
                false,
                forks));
    }
}
