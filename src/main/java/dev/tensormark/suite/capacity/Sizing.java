package dev.tensormark.suite.capacity;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tensormark.common.facts.EngineRecipe;
import dev.tensormark.gate.OutputReason;
import dev.tensormark.stats.MissRate;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How many cameras a box can serve, and how each of its models is served then.
 *
 * @param limit the index of the model that gives out first
 */
public record Sizing(CapacityRequest request, List<Part> models, int limit) {

    /**
     * One model's share of the answer. What only a paced run can tell is null without one.
     *
     * @param cpuShare of all the processors
     * @param lowerPrecision what a precision might gain that only real samples could prove
     * @param curve the paced runs at every number of cameras that was tried
     */
    public record Part(
            String model,
            @JsonUnwrapped CapacityAnswer answer,
            double deadlineMs,
            @Nullable MissRate missRate,
            @Nullable Double cpuShare,
            boolean queueGrew,
            List<CapacityAnswer.Paced> curve,
            @Nullable EngineRecipe reproduce,
            @Nullable String lowerPrecision) {}

    /** 0 if not even one fits, or not as many as were to be checked. */
    public int cameras() {
        return first().cameras();
    }

    CapacityAnswer first() {
        return models.get(0).answer;
    }

    /** What became of each output of the chosen settings, for the models whose outputs the user asked to have checked. */
    public List<OutputReason> outputs() {
        return IntStream.range(0, models.size())
                .boxed()
                .flatMap(index ->
                        request.outputs(index, models.get(index).answer().facts()).stream())
                .toList();
    }
}
