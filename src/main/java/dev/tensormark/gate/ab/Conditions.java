package dev.tensormark.gate.ab;

import dev.tensormark.gate.Criteria;
import dev.tensormark.measure.turns.ForkSpec;
import dev.tensormark.measure.turns.PairRunner;
import dev.tensormark.measure.turns.TimeLimits;
import dev.tensormark.result.CaseId;
import dev.tensormark.stats.Tuning;
import java.time.Duration;
import java.util.List;
import org.apache.commons.lang3.ObjectUtils;

/**
 * What a verdict depends on besides the turns that were measured.
 *
 * @param declaredWarmUp the longer of the two sides' declared warm-ups
 * @param singleShots whether the benchmark is in single-shot mode
 * @param samples whether the forks reported single calls, for percentiles
 * @param apart whether the two forks of a pair ran one after the other
 */
public record Conditions(
        CaseId id,
        Criteria criteria,
        TimeLimits limits,
        Duration declaredWarmUp,
        boolean singleShots,
        boolean samples,
        boolean apart) {

    static Conditions of(CaseTask task, PairRunner runner) {
        return new Conditions(
                task.planned().id(),
                task.criteria(),
                task.limits(),
                declaredWarmUp(runner.specs()),
                runner.base().takesSingleShots(),
                runner.base().takesSamples(),
                runner.apart());
    }

    /** With the secret parameters masked, for saving. */
    Conditions masked() {
        return new Conditions(
                CaseId.masking(List.of(id)).apply(id), criteria, limits, declaredWarmUp, singleShots, samples, apart);
    }

    /** The warm-up that a case's first pair serves. */
    static Duration firstWarmUp(List<ForkSpec> specs) {
        return ObjectUtils.min(declaredWarmUp(specs), Tuning.LONGEST_DECLARED_WARM_UP);
    }

    Duration firstWarmUp() {
        return ObjectUtils.min(declaredWarmUp, Tuning.LONGEST_DECLARED_WARM_UP);
    }

    /** Single shots time a JVM that is still warming up, unless the user asks for a warm-up. */
    boolean timesAColdJvm() {
        return singleShots && (limits.warmUp() == null || limits.warmUp().isZero());
    }

    private static Duration declaredWarmUp(List<ForkSpec> specs) {
        return specs.stream().map(spec -> spec.declared().warmUpTime()).reduce(Duration.ZERO, ObjectUtils::max);
    }
}
