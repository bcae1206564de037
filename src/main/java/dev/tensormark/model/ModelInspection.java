package dev.tensormark.model;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.ShellWords;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.Values;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.common.facts.OutputFinding;
import dev.tensormark.model.check.CheckedModel;
import dev.tensormark.model.check.InferenceCase;
import dev.tensormark.serve.graph.MetricGan;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.input.Fill;
import dev.tensormark.serve.input.InputPlan;
import dev.tensormark.serve.input.InputSettings;
import dev.tensormark.serve.input.InputSizes;
import dev.tensormark.serve.settings.EngineName;
import java.util.ArrayList;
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

    /** An input with what it is filled with, or an output, whose values are empty. */
    public record Value(String name, String type, String axes, String values) {}

    /** An inspection, and the parameters under which the engines were tried. */
    public record Attempt(ModelInspection inspection, Map<String, String> params) {}

    /** Reads the model and tries each engine. A missing or damaged file throws {@link BadInputException}. */
    public static Attempt attempt(String name) {
        Map<String, String> params = Map.of("model", name);
        InferenceCase settings = InferenceCase.parse(params);
        ModelFile model = ModelFile.orBuiltIn(settings.modelFile());
        InputSizes sizes;
        try {
            InputPlan.checkTypes(model.inputs());
            sizes = new InputSizes(
                    model.inputs(),
                    settings.settings().sizes(),
                    InputSettings.parse(Values.AUTO, model.inputs()),
                    1,
                    null);
        } catch (BadInputException e) {
            return new Attempt(describe(model, String.valueOf(e.getMessage()), 1, Map.of(), params, false), params);
        }
        boolean open = !sizes.missing("1").isEmpty();
        // Where no size runs, a small one shows why.
        SizeSearch.Found found = open
                ? SizeSearch.in(name, model).orElse(new SizeSearch.Found(16, false))
                : new SizeSearch.Found(1, true);
        Map<String, String> tried = sized(name, model, found.size(), found.usualBatch());
        Map<String, String> engines = tryEngines(tried);
        if (!anyRuns(engines) && found.usualBatch()) {
            Map<String, String> single = sized(name, model, found.size(), false);
            Map<String, String> atOne = tryEngines(single);
            tried = anyRuns(atOne) ? single : tried;
            engines = anyRuns(atOne) ? atOne : engines;
        }
        String batch = sizes.describeBatch()
                + (tried.containsKey("batch") && anyRuns(engines)
                        ? " It runs at batch 1, and not at " + MetricGan.USUAL_BATCH + "."
                        : "");
        return new Attempt(describe(model, batch, open ? found.size() : sizes.length(), engines, tried, open), tried);
    }

    /** The parameters that give every open axis one size. Some models declare a free batch and still run at 1 alone. */
    static Map<String, String> sized(String name, ModelFile model, int size, boolean usualBatch) {
        Map<String, String> params = new LinkedHashMap<>(Map.of("model", name));
        InputSizes sizes = new InputSizes(
                model.inputs(),
                InferenceCase.parse(params).settings().sizes(),
                InputSettings.parse(Values.AUTO, model.inputs()),
                1,
                null);
        params.putAll(sizes.missing(String.valueOf(size)));
        if (!usualBatch && sizes.hasAFreeBatch()) {
            params.put("batch", "1");
        }
        return params;
    }

    public boolean runs() {
        return anyRuns(engines);
    }

    static boolean anyRuns(Map<String, String> outcomes) {
        return outcomes.values().stream().anyMatch(outcome -> outcome.startsWith(RUNS));
    }

    static Map<String, String> tryEngines(Map<String, String> params) {
        Map<String, String> outcomes = new LinkedHashMap<>();
        for (EngineName engine : EngineName.values()) {
            Map<String, String> onEngine = new HashMap<>(params);
            onEngine.put("engine", engine.toString());
            try (CheckedModel checked = CheckedModel.prepare(onEngine)) {
                checked.load(false);
                outcomes.put(engine.toString(), RUNS + caveat(InferenceFacts.of(checked.check())));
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
        List<Value> inputs = new ArrayList<>();
        for (Port port : model.inputs()) {
            Long tableRows = model.tableRows().get(port.name());
            inputs.add(value(
                    port,
                    port.type() == null
                            ? ""
                            : Fill.usual(port, tableRows, length).toString()));
        }
        List<Value> outputs =
                model.outputs().stream().map(port -> value(port, "")).toList();
        return new ModelInspection(
                model.format(), inputs, outputs, batch, engines, ShellWords.options(params), guessed);
    }

    private static String caveat(InferenceFacts facts) {
        if (facts.output() == OutputFinding.NAN) {
            return ", but gives NaN";
        }
        if (facts.output() == OutputFinding.DIFFERS) {
            return ", but its output differs from the reference";
        }
        return facts.outputNote() == null ? "" : ". " + facts.outputNote();
    }

    private static Value value(Port port, String values) {
        return new Value(port.name(), port.typeName(), port.describeAxes(), values);
    }
}
