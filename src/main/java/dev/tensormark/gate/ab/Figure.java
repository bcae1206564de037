package dev.tensormark.gate.ab;

import dev.tensormark.gate.Criteria;
import dev.tensormark.gate.ExtraMetric;
import dev.tensormark.measure.turns.ForkPair;
import dev.tensormark.measure.turns.ForkResult;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict.Estimate;
import dev.tensormark.stats.StoredCosts;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One number of a fork that gets a verdict: the benchmark's own score, that of a member of its group, or an extra metric.
 *
 * @param member empty unless it is a member's score
 */
record Figure(String member, @Nullable ExtraMetric metric, double threshold) {

    /** The figures that a case's first pair has. Forks that take samples give the percentiles, and other forks all the rest. */
    static List<Figure> allIn(ForkPair first, Criteria criteria, boolean sampled) {
        List<Figure> figures = new ArrayList<>();
        if (!sampled) {
            Stream.concat(
                            Stream.of(""),
                            first.base().members().stream().filter(first.next().members()::contains))
                    .forEach(member -> figures.add(new Figure(member, null, criteria.threshold())));
        }
        criteria.metrics().forEach((metric, asked) -> {
            if (sampled == metric.isATail() && new Figure("", metric, asked).isIn(first)) {
                figures.add(new Figure(
                        "",
                        metric,
                        metric.threshold(asked, value(metric, first.base()).orElseThrow())));
            }
        });
        return figures;
    }

    /** Empty if the fork did not report the metric. */
    static OptionalDouble value(ExtraMetric metric, ForkResult fork) {
        if (metric == ExtraMetric.ALLOCATION) {
            return fork.bytesPerOperation().stream().map(ExtraMetric::bytes).findFirst();
        }
        return metric.isATail() ? fork.percentile(metric.percent()) : metric.in(fork.facts());
    }

    boolean isIn(ForkPair pair) {
        return metric == null
                || pair.results().allMatch(fork -> value(metric, fork).isPresent());
    }

    double cost(ForkResult fork) {
        return metric == null ? fork.cost(member) : value(metric, fork).orElseThrow();
    }

    double ratio(ForkPair pair) {
        return cost(pair.next()) / cost(pair.base());
    }

    /** The geometric mean of the pairs' ratios. */
    double ratio(List<ForkPair> pairs) {
        return StoredCosts.geometricMean(pairs.stream().mapToDouble(this::ratio).toArray());
    }

    /** Load time and peak memory do not depend on the warm-up. */
    boolean needsWarmUp() {
        return metric == null || !metric.isAFact();
    }

    CaseId name(CaseId id) {
        if (metric != null) {
            return metric.of(id);
        }
        return member.isEmpty() ? id : new CaseId(id.benchmark() + ":" + member, id.mode(), id.threads(), id.params());
    }

    /** Each side is averaged over the pairs as the ratio is, so that the two scores give that ratio. */
    Estimate scores(List<ForkPair> pairs) {
        double base = StoredCosts.geometricMean(
                pairs.stream().mapToDouble(pair -> cost(pair.base())).toArray());
        double next = StoredCosts.geometricMean(
                pairs.stream().mapToDouble(pair -> cost(pair.next())).toArray());
        String unit = pairs.get(0).base().unit();
        return metric == null ? Estimate.ofCosts(base, next, unit) : metric.estimate(base, next, unit);
    }
}
