package dev.tensormark.workload.inference;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.workload.inference.engine.Engine;
import dev.tensormark.workload.inference.input.EngineName;
import dev.tensormark.workload.inference.input.InferenceCase;
import dev.tensormark.workload.inference.input.InputPlan;
import dev.tensormark.workload.inference.input.Precision;
import dev.tensormark.workload.inference.model.MetricGan;
import dev.tensormark.workload.inference.model.ModelFile;
import dev.tensormark.workload.inference.model.Tensor;
import dev.tensormark.workload.inference.rewrite.Optimized;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A case's files and answers, which all of its streams share.
 *
 * @param loaded what the engine loads: the model, or its quantized form
 * @param original what the answers came from, if that is another file
 * @param answers for each call of a check; empty where no reference could be had
 * @param layout the outputs whose size is known beforehand, each with values of that size
 */
record Subject(
        ModelFile model,
        ModelFile loaded,
        @Nullable ModelFile original,
        InputPlan plan,
        Feed feed,
        List<Map<Integer, Tensor>> answers,
        Map<Integer, Tensor> layout) {

    static Subject of(InferenceCase settings) {
        settings.checkOneDevice();
        ModelFile model = ModelFile.orBuiltIn(settings.modelFile()).withoutLinks();
        InputPlan plan = InputPlan.of(model.inputs(), model.tableRows(), settings, MetricGan.USUAL_BATCH);
        UnavailableException.throwIfAny(Obstacles.to(
                settings, model.inputs(), Engine.of(settings.engine()).devices(settings.device())));
        ModelFile loaded = settings.precision() == Precision.INT8
                ? model.at(Optimized.of(model, true).toTemporaryFile())
                : model;
        ModelFile original = settings.referenceFile() == null
                ? null
                : ModelFile.orBuiltIn(settings.referenceFile()).withoutLinks();
        Feed feed = Feed.of(plan, model);
        List<Map<Integer, Tensor>> own = ownAnswers(model, settings, feed);
        return new Subject(
                model,
                loaded,
                original,
                plan,
                feed,
                original == null ? own : Reference.of(original, model, feed, feed.calls(), settings.threadCount()),
                layout(model, feed, own));
    }

    Map<Integer, Tensor> answer(int call) {
        return answers.isEmpty() ? Map.of() : answers.get(call);
    }

    /** Empty where ONNX Runtime cannot give them, which need not stop another engine. */
    private static List<Map<Integer, Tensor>> ownAnswers(ModelFile model, InferenceCase settings, Feed feed) {
        try {
            return ModelFile.isIr(model.file())
                    ? List.of()
                    : Reference.of(model, model, feed, feed.calls(), settings.threadCount());
        } catch (UnavailableException | WorkloadException e) {
            if (settings.engine() == EngineName.ONNXRUNTIME || settings.modelFile() == null) {
                throw e;
            }
            return List.of();
        }
    }

    /** A size that follows the data cannot be known beforehand in real use either. */
    private static Map<Integer, Tensor> layout(ModelFile model, Feed feed, List<Map<Integer, Tensor>> answers) {
        Map<Integer, Tensor> layout = new TreeMap<>(answers.isEmpty() ? Map.of() : answers.get(0));
        layout.keySet().removeAll(feed.carried().values());
        layout.entrySet()
                .removeIf(output -> !model.canBind(output.getKey())
                        || output.getValue().size() == 0
                        || output.getValue().type()
                                != model.outputs().get(output.getKey()).type()
                        || answers.stream()
                                .anyMatch(answer -> !requireNonNull(answer.get(output.getKey()))
                                        .shape()
                                        .equals(output.getValue().shape())));
        return layout;
    }
}
