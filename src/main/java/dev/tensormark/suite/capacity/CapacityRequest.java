package dev.tensormark.suite.capacity;

import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.gate.OutputReason;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks of {@link Capacity}.
 *
 * @param fromFile whether a load file named the models
 * @param accuracy how far an output at reduced precision may be off, as the user gave it
 * @param periods the length of the paced run, in periods of the slowest model
 * @param cameras the one number to check, or null to find the most
 */
public record CapacityRequest(
        BoxLoad load,
        boolean fromFile,
        AccuracyLimit accuracy,
        int periods,
        @Nullable Integer cameras) {

    private static final double USUAL_TOLERANCE = 0.01;

    AccuracyLimit accuracyFor(Demand model) {
        return accuracy.forACase(model.isScored(), USUAL_TOLERANCE);
    }

    /** What became of each output of a model's chosen setting, if the user asked to have its outputs checked. */
    public List<OutputReason> outputs(int model, Map<String, Object> facts) {
        Demand demand = load.models().get(model);
        boolean asked = accuracy.hasATolerance()
                || demand.isScored()
                || AccuracyFacts.of(facts).referenceSha256() != null;
        return asked ? OutputReason.of(accuracyFor(demand).judge(facts)) : List.of();
    }

    public Duration length() {
        return load.slowestPeriod().multipliedBy(periods);
    }
}
