package dev.tensormark.gate;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Estimate;
import dev.tensormark.result.CaseVerdict.Verdict;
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

/** One aspect of a case that both sides stored. */
record StoredAspect(Aspect aspect, StoredCase base, StoredCase next, String unit) {
    /** A run keeps only its worst fork's memory and load time, so their noise cannot be measured and is taken to be this. */
    private static final Map<Aspect, Double> ASSUMED_NOISE = Map.of(Aspect.MEMORY, 1.15, Aspect.LOAD, 2.0);

    /** Any unit in which a score is its own cost. */
    private static final String AS_IS = "s/op";

    /** Empty unless every run of both sides has it. */
    static Optional<StoredAspect> of(Aspect aspect, StoredCase base, StoredCase next) {
        Measurement model = base.last();
        return scoredBy(aspect, base, model.unit())
                .flatMap(before -> scoredBy(aspect, next, model.unit())
                        .map(now -> new StoredAspect(
                                aspect, before, now, model.primary().unit())));
    }

    /** For a case that should have the aspect, since a run of it has or it is sampled, and that lacks it somewhere. */
    static Optional<String> whyMissing(Aspect aspect, StoredCase base, StoredCase next) {
        if (aspect.percent() > 0) {
            return Optional.of("Every run needs JMH's JSON with " + Percentiles.samplesNeeded(aspect.percent())
                            + " samples for it. Measure for longer.")
                    .filter(why -> next.id().mode().equals("sample"));
        }
        return Stream.of(base, next)
                .flatMap(side ->
                        side.runs().stream().flatMap(run -> metric(aspect, run, side.facts(), run.unit()).stream()))
                .findFirst()
                .map(some -> "Only some of the runs have this figure. Measure all in the same way.");
    }

    Optional<String> remark() {
        return aspect.remark(value(base), value(next), unit);
    }

    boolean canBeJudged() {
        return aspect.isAFact() || StoredJudge.canJudge(base, next);
    }

    CaseVerdict judge(CaseId id, double asked, Risk risk) {
        Estimate values = aspect.estimate(value(base), value(next), unit);
        Double noise = ASSUMED_NOISE.get(aspect);
        // With less, two equal figures could never be called unchanged.
        double threshold = noise == null ? aspect.threshold(asked, value(base)) : noise * (1 + asked) - 1;
        if (noise != null) {
            double ratio = value(next) / value(base);
            Interval interval = new Interval(ratio, ratio / noise, ratio * noise);
            return CaseVerdict.of(
                    aspect.of(id),
                    Verdict.valueOf(interval.judge(threshold).name()),
                    values.within(ratio, interval.low(), interval.high(), "worst forks"),
                    threshold,
                    List.of(
                            "A run keeps one such figure, so the interval is assumed and not measured. ab measures it."));
        }
        CaseVerdict found = new StoredJudge(
                        aspect.of(id),
                        base,
                        next,
                        threshold,
                        risk,
                        Spreads.UNKNOWN,
                        // A tail moves with the machine even more than a mean does, and allocation not at all.
                        aspect == Aspect.ALLOCATION ? 1 : 1.5 * StoredJudge.DRIFT)
                .judge();
        Estimate within = found.estimate();
        return CaseVerdict.of(
                found.id(),
                found.verdict(),
                new Estimate(
                        requireNonNullElse(within.ratio(), values.ratio()),
                        within.low(),
                        within.high(),
                        values.baseScore(),
                        values.newScore(),
                        values.unit(),
                        within.basis()),
                threshold,
                found.notes());
    }

    private static double value(StoredCase side) {
        return StoredCosts.geometricMean(side.runCosts());
    }

    /** The case as if the aspect were its score. */
    private static Optional<StoredCase> scoredBy(Aspect aspect, StoredCase one, ScoreUnit unit) {
        List<Measurement> runs = new ArrayList<>();
        for (Measurement run : one.runs()) {
            metric(aspect, run, one.facts(), unit)
                    .filter(metric -> metric.score() > 0 && Double.isFinite(metric.score()))
                    .ifPresent(metric ->
                            runs.add(new Measurement(run.id(), metric, Map.of(), null, List.of(), run.conditions())));
        }
        return runs.size() < one.runs().size()
                ? Optional.empty()
                : Optional.of(new StoredCase(one.id(), runs, Map.of(), null, null));
    }

    private static Optional<Metric> metric(Aspect aspect, Measurement run, Map<String, Object> facts, ScoreUnit unit) {
        if (aspect.isAFact()) {
            return aspect.in(facts).stream()
                    .mapToObj(value -> new Metric(value, AS_IS, false, List.of()))
                    .findFirst();
        }
        if (aspect == Aspect.ALLOCATION) {
            return Optional.ofNullable(run.secondary().get(Budgets.ALLOCATION))
                    .map(bytes -> new Metric(
                            Aspect.bytes(bytes.score()),
                            AS_IS,
                            false,
                            bytes.forkMeans().stream().map(Aspect::bytes).toList()));
        }
        Histogram calls = run.calls();
        if (calls == null || calls.total() < Percentiles.samplesNeeded(aspect.percent())) {
            return Optional.empty();
        }
        Function<Histogram, Double> percentile = some ->
                unit.fromCost(run.unit().toCost(Percentiles.of(aspect.percent(), some.values(), some.counts())));
        List<Double> forks = calls.forkTails().stream().map(percentile).toList();
        return Optional.of(new Metric(
                StoredCosts.geometricMean(
                        forks.stream().mapToDouble(Double::doubleValue).toArray()),
                AS_IS,
                false,
                forks));
    }
}
