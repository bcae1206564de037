package dev.tensormark.serve;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.workload.inference.engine.Engine;
import dev.tensormark.workload.inference.engine.Obstacles;
import dev.tensormark.workload.inference.input.InferenceCase;
import dev.tensormark.workload.inference.input.InputPlan;
import dev.tensormark.workload.inference.input.Precision;
import dev.tensormark.workload.inference.input.StatePairs;
import dev.tensormark.workload.inference.model.ModelFile;
import dev.tensormark.workload.inference.model.Tensor;
import dev.tensormark.workload.inference.rewrite.Optimized;
import java.util.List;
import java.util.Map;

/**
 * A model's checked settings, from which it can be opened any number of times. It is public for the benchmarks alone, which
 * open a {@link Model} on buffers of their own.
 *
 * @param loaded what the engine loads: the model, or its quantized form
 * @param carried by the index of each input that carries state, the index of the output that feeds it
 */
public record Loader(ModelFile model, ModelFile loaded, InputPlan plan, Map<Integer, Integer> carried) {
    /** The batch is for a model that leaves it free, where the settings give none. */
    public static Loader of(InferenceCase settings, int usualBatch) {
        settings.checkOneDevice();
        ModelFile model = ModelFile.orBuiltIn(settings.modelFile()).withoutLinks();
        InputPlan plan = InputPlan.of(model.inputs(), model.tableRows(), settings, usualBatch);
        UnavailableException.throwIfAny(Obstacles.to(
                settings, model.inputs(), Engine.of(settings.engine()).devices(settings.device())));
        return new Loader(
                model,
                settings.precision() == Precision.INT8
                        ? model.at(Optimized.of(model, true).toTemporaryFile())
                        : model,
                plan,
                StatePairs.resolve(plan.carried(), model.inputs(), model.outputs()));
    }

    public Model open(Engine.Buffers buffers, boolean profiled) {
        return new Model(
                model,
                Engine.of(plan.settings().engine()).open(loaded, plan.settings(), buffers, profiled),
                buffers.inputs(),
                carried);
    }

    public State newState(List<Tensor> inputs) {
        return new State(inputs, carried);
    }

    public static Engine.Session sessionOf(Model model) {
        return model.session;
    }

    /** Lets a model wrap the state's buffers now, so that no timed call has to. */
    public static void introduce(State state, Model model) {
        state.bind(model.session, 0);
        state.bind(model.session, 1);
    }
}
