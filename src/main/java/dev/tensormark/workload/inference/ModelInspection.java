package dev.tensormark.workload.inference;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.OutputFinding;
import dev.tensormark.workload.ShellWords;
import dev.tensormark.workload.UnavailableException;
import dev.tensormark.workload.Values;
import dev.tensormark.workload.WorkloadException;
import dev.tensormark.workload.facts.InferenceFacts;
import dev.tensormark.workload.inference.input.EngineName;
import dev.tensormark.workload.inference.input.Fill;
import dev.tensormark.workload.inference.input.InferenceCase;
import dev.tensormark.workload.inference.input.InputPlan;
import dev.tensormark.workload.inference.input.InputSettings;
import dev.tensormark.workload.inference.input.InputSizes;
import dev.tensormark.workload.inference.model.ModelFile;
import dev.tensormark.workload.inference.model.Port;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a model takes and gives, and which engines run it. Each engine really loads the model and makes a call.
 *
 * @param batch a sentence on where the batch is
 * @param options {@code -p} options under which the engines were tried
 * @param guessed whether the options hold sizes that the user should replace with their own
 */
public record ModelInspection(
        String format,
        List<Value> inputs,
        List<Value> outputs,
        String batch,
        Map<String, String> engines,
        String options,
        boolean guessed) {
    public static final String RUNS = "runs";

    /** Common lengths of text, audio and images, the likeliest first. */
    private static final List<Integer> SIZES = List.of(128, 512, 256, 224, 640, 16_000, 64, 16, 1);

    /** An input with what it is filled with, or an output, whose values are empty. */
    public record Value(String name, String type, String axes, String values) {}

    /** Reads the model and tries each engine. A missing or damaged file throws {@link BadInputException}. */
    public static ModelInspection of(String name) {
        return attempt(name).inspection;
    }

    /** An inspection, and the parameters under which the engines were tried. */
    public record Attempt(ModelInspection inspection, Map<String, String> params) {}

    public static Attempt attempt(String name) {
        Map<String, String> params = Map.of("model", name);
        InferenceCase settings = InferenceCase.parse(params);
        ModelFile model = ModelFile.orBuiltIn(settings.modelFile());
        InputSizes sizes;
        try {
            InputPlan.checkTypes(model.inputs());
            sizes = new InputSizes(model.inputs(), settings, InputSettings.parse(Values.AUTO, model.inputs()), 1);
        } catch (BadInputException e) {
            return new Attempt(describe(model, String.valueOf(e.getMessage()), 1, Map.of(), params, false), params);
        }
        boolean open = !sizes.missing("1").isEmpty();
        Attempt first = null;
        // Some models declare a free batch and still run at 1 alone.
        for (Map<String, String> batch : List.of(Map.<String, String>of(), Map.of("batch", "1"))) {
            for (int size : open ? SIZES : SIZES.subList(0, 1)) {
                Map<String, String> tried = new LinkedHashMap<>(params);
                tried.putAll(sizes.missing(String.valueOf(size)));
                tried.putAll(batch);
                ModelInspection result = describe(
                        model, sizes.describeBatch(), open ? size : sizes.length(), tryEngines(tried), tried, open);
                if (result.runs()) {
                    return new Attempt(result, tried);
                }
                first = requireNonNullElse(first, new Attempt(result, tried));
            }
        }
        return requireNonNull(first);
    }

    public boolean runs() {
        return engines.values().stream().anyMatch(outcome -> outcome.startsWith(RUNS));
    }

    static Map<String, String> tryEngines(Map<String, String> params) {
        Map<String, String> outcomes = new LinkedHashMap<>();
        for (EngineName engine : EngineName.values()) {
            Map<String, String> onEngine = new HashMap<>(params);
            onEngine.put("engine", engine.toString());
            try (Inference inference = Inference.prepare(onEngine)) {
                inference.load();
                InferenceFacts facts = InferenceFacts.of(inference.check());
                OutputFinding output = facts.output();
                outcomes.put(
                        engine.toString(),
                        RUNS
                                + (output == OutputFinding.NAN
                                        ? ", but gives NaN"
                                        : output == OutputFinding.DIFFERS
                                                ? ", but its output differs from the reference"
                                                : facts.outputNote() == null ? "" : ". " + facts.outputNote()));
            } catch (BadInputException | UnavailableException | WorkloadException e) {
                outcomes.put(engine.toString(), String.valueOf(e.getMessage()));
            }
        }
        return outcomes;
    }

    private static ModelInspection describe(
            ModelFile model,
            String batch,
            long length,
            Map<String, String> engines,
            Map<String, String> params,
            boolean guessed) {
        return new ModelInspection(
                model.format(),
                model.inputs().stream()
                        .map(port -> value(
                                port,
                                port.type() == null
                                        ? ""
                                        : Fill.usual(port, model.tableRows().get(port.name()), length)
                                                .toString()))
                        .toList(),
                model.outputs().stream().map(port -> value(port, "")).toList(),
                batch,
                engines,
                ShellWords.options(params),
                guessed);
    }

    private static Value value(Port port, String values) {
        return new Value(port.name(), port.typeName(), port.describeAxes(), values);
    }
}
