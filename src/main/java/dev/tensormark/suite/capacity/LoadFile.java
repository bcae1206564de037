package dev.tensormark.suite.capacity;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.JsonFiles;
import dev.tensormark.common.JsonInput;
import dev.tensormark.common.Quantities;
import dev.tensormark.common.TextFiles;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.plan.Selection;
import dev.tensormark.report.layout.JsonLayout;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes a load file. A refusal names the key and its line. */
public final class LoadFile {
    private static final int FORMAT_VERSION = 1;
    private static final int MAX_MODELS = 32;
    private static final long MAX_MEBIBYTES = 1;
    private static final String EXAMPLE = "{\"model\": \"mask.onnx\", \"period\": \"16ms\", \"budget\": \"16ms\"}";
    private static final Pattern SAMPLES = Pattern.compile(
            "(?i)(=\\s*(?:(?:each|pictures|sound):\\s*)?)((?:[a-z]:)?[^;:]+(?<=\\.np[yz])|(?<=:)[^;:]+)");
    private static final SimpleModule VALUES = new SimpleModule()
            .addDeserializer(String.class, JsonInput.reader((key, value) -> scalar(value)))
            .addDeserializer(Boolean.class, JsonInput.reader((key, value) -> Values.flag("it", scalar(value))))
            .addDeserializer(
                    Duration.class,
                    JsonInput.reader((key, value) -> key.equals("period")
                            ? Demand.period("it", scalar(value))
                            : Quantities.exactDuration("it", scalar(value))));

    private final Path file;
    private final JsonInput json;

    record Content(
            @Nullable JsonNode formatVersion,
            @Nullable JsonNode description,
            @Nullable String arrivals,
            @Nullable List<Entry> models) {}

    record Entry(
            @Nullable String model,
            @Nullable Duration period,
            @Nullable Duration budget,
            @Nullable Boolean queue,
            @Nullable Map<String, JsonInput.ParamValues> params,
            @Nullable JsonNode description) {}

    private LoadFile(Path file, JsonInput json) {
        this.file = file;
        this.json = json;
    }

    /** The check is given each model's parameters, and throws {@link BadInputException} for a wrong one. */
    public static BoxLoad read(Path file, Consumer<Map<String, List<String>>> check) {
        try (Reader in = TextFiles.open(file, MAX_MEBIBYTES)) {
            return new LoadFile(file, new JsonInput(file, in, JsonFiles.mapper().addModule(VALUES))).load(check);
        } catch (IOException e) {
            throw JsonFiles.explain(file, e, "Correct the load file's JSON.");
        }
    }

    /** The load with one setting for each model, in place of the values to search among. */
    static String toJson(BoxLoad load, List<Map<String, String>> settings) {
        ObjectNode root = JsonNodeFactory.instance
                .objectNode()
                .put("formatVersion", FORMAT_VERSION)
                .put("arrivals", load.arrivals());
        for (int i = 0; i < settings.size(); i++) {
            Demand demand = load.models().get(i);
            Map<String, String> params = new TreeMap<>(settings.get(i));
            params.keySet().removeAll(CameraChoices.NOT_CHOSEN);
            root.withArrayProperty("models")
                    .addObject()
                    .put("model", params.remove("model"))
                    .put("period", Quantities.inMillis(demand.period()) + "ms")
                    .put("budget", Quantities.inMillis(demand.budget()) + "ms")
                    .put("queue", demand.queue())
                    .putPOJO("params", params);
        }
        return JsonLayout.document(root);
    }

    private BoxLoad load(Consumer<Map<String, List<String>>> check) throws IOException {
        Content content = json.bind(Content.class, FORMAT_VERSION);
        if (content.models == null || content.models.isEmpty() || content.models.size() > MAX_MODELS) {
            throw json.refusal(
                    "/models", "it must be a list of 1 to " + MAX_MODELS + " entries such as " + EXAMPLE + ".");
        }
        boolean spread =
                json.at("/arrivals", () -> content.arrivals != null && BoxLoad.isSpread("arrivals", content.arrivals));
        List<Demand> models = new ArrayList<>();
        for (Entry entry : content.models) {
            models.add(demand("/models/" + models.size(), entry));
        }
        for (int i = 0; i < models.size(); i++) {
            checkParams("/models/" + i, models.get(i).params(), check);
        }
        return new BoxLoad(List.copyOf(models), spread);
    }

    private Demand demand(String pointer, Entry entry) {
        String model = entry.model;
        if (model == null || entry.period == null) {
            throw json.refusal(
                    pointer + (model == null ? "/model" : "/period"),
                    "it is missing. An entry looks like " + EXAMPLE + ".");
        }
        Map<String, List<String>> params = new LinkedHashMap<>();
        params.put("model", List.of(json.at(pointer + "/model", () -> located(model))));
        if (entry.params != null) {
            entry.params.forEach((name, given) -> params.put(
                    name,
                    json.at(
                            pointer + "/params/" + name,
                            () -> given.values().stream()
                                    .flatMap(text -> values(name, text).stream())
                                    .toList())));
        }
        return new Demand(
                requireNonNullElse(entry.budget, entry.period), entry.period, Boolean.TRUE.equals(entry.queue), params);
    }

    /** Cuts a parameter's text at its commas, as {@code -p} does. A file's name stays whole. */
    private List<String> values(String name, String text) {
        return switch (name) {
            case "model" -> throw new BadInputException("the entry names its model already. Remove this one.");
            case "reference" -> List.of(located(text));
            case "inputs" ->
                List.of(SAMPLES.matcher(text)
                        .replaceAll(found -> Matcher.quoteReplacement(found.group(1) + located(found.group(2)))));
            default ->
                Selection.assignment(name + "=" + text, "a parameter needs a name")
                        .getValue();
        };
    }

    /** To find the parameter at fault, it adds them one by one until the check gives the same refusal as for all. */
    private void checkParams(
            String pointer, Map<String, List<String>> params, Consumer<Map<String, List<String>>> check) {
        String problem = problemWith(params, check);
        Map<String, List<String>> some = new LinkedHashMap<>();
        params.forEach((name, values) -> {
            some.put(name, values);
            if (problem != null && (some.size() == params.size() || problem.equals(problemWith(some, check)))) {
                throw json.refusal(pointer + (name.equals("model") ? "/" : "/params/") + name, problem);
            }
        });
    }

    private static @Nullable String problemWith(
            Map<String, List<String>> params, Consumer<Map<String, List<String>>> check) {
        try {
            check.accept(params);
            return null;
        } catch (BadInputException e) {
            return e.getMessage();
        }
    }

    /** The path beside the load file if there is such a file, and else the path as typed. */
    private String located(String typed) {
        Path beside = file.resolveSibling(UserPaths.parse(typed));
        return !typed.isBlank() && Files.exists(beside) ? beside.toString() : typed;
    }

    private static String scalar(JsonNode value) {
        if (!value.isValueNode()) {
            throw new BadInputException("it needs text or a number. An entry looks like " + EXAMPLE + ".");
        }
        return value.asText();
    }
}
