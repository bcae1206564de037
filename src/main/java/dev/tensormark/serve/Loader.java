package dev.tensormark.serve;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.serve.engine.Engine;
import dev.tensormark.serve.engine.Obstacles;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.input.InputPlan;
import dev.tensormark.serve.input.StatePairs;
import dev.tensormark.serve.rewrite.Optimized;
import dev.tensormark.serve.settings.Precision;
import dev.tensormark.serve.settings.Settings;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/**
 * A model's checked settings, from which it can be opened any number of times. It owns the quantized file, if it made one. It is
 * public for the benchmarks alone, which open a {@link Model} on buffers of their own.
 *
 * @param loaded what the engine loads: the model, or its quantized form
 * @param carried by the index of each input that carries state, the index of the output that feeds it
 */
public record Loader(ModelFile model, ModelFile loaded, InputPlan plan, Map<Integer, Integer> carried)
        implements AutoCloseable {
    /** The batch is for a model that leaves it free, where the settings give none. */
    public static Loader of(Settings settings, int usualBatch) {
        settings.checkOneDevice();
        ModelFile model = ModelFile.orBuiltIn(settings.modelFile()).withoutLinks();
        InputPlan plan = InputPlan.of(model.inputs(), model.tableRows(), settings, usualBatch);
        Map<Integer, Integer> carried = StatePairs.resolve(plan.carried(), model.inputs(), model.outputs());
        UnavailableException.throwIfAny(Obstacles.to(
                plan.settings(), model.inputs(), Engine.of(settings.engine()).devices(settings.device())));
        return new Loader(
                model,
                settings.precision() == Precision.INT8
                        ? model.at(Optimized.of(model, true).toTemporaryFile())
                        : model,
                plan,
                carried);
    }

    /** On blank inputs, once the engine has confirmed the precision. */
    Model open() {
        Model opened = open(new Engine.Buffers(plan.makeBlanks(), Map.of()), false);
        try {
            opened.session.placement();
            return opened;
        } catch (RuntimeException e) {
            opened.close();
            throw e;
        }
    }

    public Model open(Engine.Buffers buffers, boolean profiled) {
        Engine.Session session = Engine.of(plan.settings().engine()).open(loaded, plan.settings(), buffers, profiled);
        try {
            return new Model(this, session, buffers.inputs());
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    public State newState() {
        return new State(carried.keySet().stream()
                .map(plan.inputs()::get)
                .map(input -> Tensor.onHeap(input.type(), input.shape()))
                .toList());
    }

    /** Whether the rows of a batch share the scales of their quantized values, so that each moves the others' answers. */
    boolean sharesScales() {
        return model.sharesScales() || plan.settings().precision() == Precision.INT8;
    }

    public static Engine.Session sessionOf(Model model) {
        return model.session;
    }

    /** Models that are open stay usable. */
    @Override
    public void close() {
        if (!loaded.file().equals(model.file())) {
            FileUtils.deleteQuietly(loaded.file().toFile());
        }
    }
}
