package dev.tensormark.workload.inference;

import dev.tensormark.common.Shape;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.serve.Loader;
import dev.tensormark.workload.inference.compare.Scorer;
import dev.tensormark.workload.inference.input.EngineName;
import dev.tensormark.workload.inference.input.InferenceCase;
import dev.tensormark.workload.inference.input.InputPlan;
import dev.tensormark.workload.inference.model.MetricGan;
import dev.tensormark.workload.inference.model.ModelFile;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A case's files and answers, which all of its streams share.
 *
 * @param original what the answers came from, if that is another file
 * @param layout the shapes of the outputs whose size is known beforehand
 */
record Subject(Loader loader, @Nullable ModelFile original, Feed feed, Answers answers, Map<Integer, Shape> layout)
        implements AutoCloseable {
    static Subject of(InferenceCase settings) {
        Loader loader = Loader.of(settings, MetricGan.USUAL_BATCH);
        ModelFile model = loader.model();
        ModelFile original = settings.referenceFile() == null
                ? null
                : ModelFile.orBuiltIn(settings.referenceFile()).withoutLinks();
        Feed feed = Feed.of(loader.plan(), model);
        Answers answers = new Answers();
        try {
            if (original != null) {
                Reference.run(original, model, feed, feed.calls(), settings.threadCount(), answers::add);
            } else if (!addOwnAnswers(model, settings, feed, answers)) {
                answers.close();
                answers = new Answers();
            }
        } catch (RuntimeException e) {
            feed.close();
            answers.close();
            throw e;
        }
        // Another model's sizes say nothing of this one's, which then shows them in its first call.
        Map<Integer, Shape> layout = original == null ? answers.fixedShapes() : new TreeMap<>();
        layout.keySet()
                .removeIf(output -> !model.canBind(output)
                        || model.outputs().get(output).type() == null
                        || feed.carried().containsValue(output));
        return new Subject(loader, original, feed, answers, layout);
    }

    ModelFile model() {
        return loader.model();
    }

    InputPlan plan() {
        return loader.plan();
    }

    /** The caller closes it. */
    Scorer scorer() {
        return Scorer.of(
                plan().settings().score(),
                model(),
                plan().shapes(),
                feed.carried().values());
    }

    /** False where ONNX Runtime cannot give them, which need not stop another engine. */
    private static boolean addOwnAnswers(ModelFile model, InferenceCase settings, Feed feed, Answers answers) {
        if (ModelFile.isIr(model.file())) {
            return false;
        }
        try {
            Reference.run(model, model, feed, feed.calls(), settings.threadCount(), answers::add);
            return true;
        } catch (UnavailableException | WorkloadException e) {
            if (settings.engine() == EngineName.ONNXRUNTIME || settings.modelFile() == null) {
                throw e;
            }
            return false;
        }
    }

    @Override
    public void close() {
        feed.close();
        answers.close();
    }
}
