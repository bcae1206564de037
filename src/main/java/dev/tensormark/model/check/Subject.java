package dev.tensormark.model.check;

import dev.tensormark.common.Shape;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.model.compare.Scorer;
import dev.tensormark.model.sample.Feed;
import dev.tensormark.model.sample.SamplePlan;
import dev.tensormark.serve.Loader;
import dev.tensormark.serve.graph.MetricGan;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.input.InputPlan;
import dev.tensormark.serve.settings.EngineName;
import dev.tensormark.serve.settings.Settings;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A case's files and answers, which all of its streams share.
 *
 * @param original what the answers came from, if that is another file
 * @param layout the shapes of the outputs whose size is known beforehand
 */
record Subject(
        Loader loader,
        SamplePlan samples,
        String score,
        @Nullable ModelFile original,
        Feed feed,
        Answers answers,
        Map<Integer, Shape> layout)
        implements AutoCloseable {
    static Subject of(InferenceCase asked) {
        Settings settings = asked.settings();
        Loader loader = Loader.of(settings, MetricGan.USUAL_BATCH);
        ModelFile model = loader.model();
        ModelFile original = asked.referenceFile() == null
                ? null
                : ModelFile.orBuiltIn(asked.referenceFile()).withoutLinks();
        SamplePlan samples = new SamplePlan(loader.plan(), model.tableRows());
        Feed feed = Feed.of(samples, model);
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
        return new Subject(loader, samples, asked.score(), original, feed, answers, layout);
    }

    ModelFile model() {
        return loader.model();
    }

    InputPlan plan() {
        return loader.plan();
    }

    /** The caller closes it. */
    Scorer scorer() {
        return Scorer.of(score, model(), plan().shapes(), feed.carried().values());
    }

    /** False where ONNX Runtime cannot give them, which need not stop another engine. */
    private static boolean addOwnAnswers(ModelFile model, Settings settings, Feed feed, Answers answers) {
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
        loader.close();
        feed.close();
        answers.close();
    }
}
