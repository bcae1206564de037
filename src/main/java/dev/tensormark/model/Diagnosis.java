package dev.tensormark.model;

import dev.tensormark.common.ShellWords;
import dev.tensormark.model.check.InferenceCase;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.input.StatePairs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What keeps a model from its speed, and whether it looks like one that streams.
 *
 * @param streaming {@code -p} options under which it ran with its state carried; null if it shows none
 */
public record Diagnosis(List<Finding> findings, @Nullable String streaming) {
    private static final String OPTIMIZE = "Run model optimize, which ";

    public record Finding(String source, String problem, String cure) {}

    /** The parameters are those under which the model is known to run. */
    public static Diagnosis of(Map<String, String> params) {
        ModelFile model = ModelFile.orBuiltIn(InferenceCase.parse(params).modelFile());
        List<Finding> findings = new ArrayList<>();
        if (model.weightsAsInputs() > 0) {
            findings.add(new Finding(
                    "the file",
                    model.weightsAsInputs()
                            + " weights are listed as inputs, so ONNX Runtime cannot fold or fuse them.",
                    cure("appears in graph inputs")));
        }
        // An input that is meant to be optional needs no cure.
        EngineWarnings.of(model.withoutLinks().file()).stream()
                .filter(warning ->
                        model.weightsAsInputs() > 0 || !warning.text().contains("appears in graph inputs"))
                .forEach(warning -> findings.add(new Finding(
                        warning.engine(),
                        warning.text() + (warning.count() > 1 ? " (" + warning.count() + " like it)" : ""),
                        cure(warning.text()))));
        return new Diagnosis(findings, streaming(model, params));
    }

    private static String cure(String warning) {
        if (warning.contains("appears in graph inputs")) {
            return OPTIMIZE + "takes them off the list of inputs.";
        }
        if (warning.contains("Removing initializer")) {
            return OPTIMIZE + "drops unused weights. They cost only time to load.";
        }
        if (warning.contains("opset")) {
            return "Export the model for a newer opset.";
        }
        return warning.contains("shape")
                ? "Export the model again, with the shapes that it really has."
                : "None is known. If the output check agrees, it does no harm to the answer.";
    }

    private static @Nullable String streaming(ModelFile model, Map<String, String> params) {
        List<String> pairs = StatePairs.propose(model.inputs(), model.outputs());
        Map<String, String> carried = new LinkedHashMap<>(params);
        carried.merge("inputs", String.join(";", pairs), (sizes, state) -> sizes + ";" + state);
        return !pairs.isEmpty() && ModelInspection.anyRuns(ModelInspection.tryEngines(carried))
                ? ShellWords.options(carried)
                : null;
    }
}
