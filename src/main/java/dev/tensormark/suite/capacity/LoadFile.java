package dev.tensormark.suite.capacity;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.JsonFiles;
import dev.tensormark.common.Quantities;
import dev.tensormark.common.TextFiles;
import dev.tensormark.common.UnreadableFileException;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.plan.Selection;
import dev.tensormark.report.layout.JsonLayout;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.BooleanUtils;
import org.jspecify.annotations.Nullable;

/** Reads and writes a load. A refusal names the key and its line. */
public final class LoadFile {
    private static final int FORMAT_VERSION = 1;
    private static final int MAX_MODELS = 32;
    private static final long MAX_MEBIBYTES = 1;
    private static final String EXAMPLE = "{\"model\": \"mask.onnx\", \"period\": \"16ms\", \"budget\": \"16ms\"}";
    private static final ObjectMapper JSON = JsonFiles.mapper()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();
    private static final Pattern ARRAY_FILE = Pattern.compile("(?i)(=\\s*(?:each:\\s*)?)([^;]+\\.np[yz])");

    private final Path file;
    private final JsonNode root;
    private final Map<JsonPointer, Integer> lines = new HashMap<>();

    private LoadFile(Path file) throws IOException {
        this.file = file;
        String text;
        try (Reader in = TextFiles.open(file, MAX_MEBIBYTES)) {
            text = IOUtils.toString(in);
        }
        root = JSON.readTree(text);
        try (JsonParser parser = JSON.createParser(text)) {
            while (parser.nextToken() != null) {
                lines.putIfAbsent(
                        parser.getParsingContext().pathAsPointer(),
                        parser.currentTokenLocation().getLineNr());
            }
        }
    }

    /** The check is given each model's parameters, and throws {@link BadInputException} for a wrong one. */
    public static BoxLoad read(Path file, Consumer<Map<String, List<String>>> check) {
        try {
            return new LoadFile(file).load(check);
        } catch (IOException e) {
            throw JsonFiles.explain(file, e, "Correct the load file's JSON.");
        }
    }

    /** For a load with one value of each parameter. */
    static String toJson(BoxLoad load) {
        ObjectNode root =
                JSON.createObjectNode().put("formatVersion", FORMAT_VERSION).put("arrivals", load.arrivals());
        for (Demand demand : load.models()) {
            ObjectNode model = root.withArrayProperty("models")
                    .addObject()
                    .put("model", requireNonNull(demand.params().get("model")).get(0))
                    .put("period", demand.period().toMillis() + "ms")
                    .put("budget", demand.budget().toMillis() + "ms")
                    .put("queue", demand.queue());
            demand.params()
                    .forEach(
                            (name, values) -> model.withObjectProperty("params").put(name, values.get(0)));
            model.withObjectProperty("params").remove("model");
        }
        return JsonLayout.document(root);
    }

    private BoxLoad load(Consumer<Map<String, List<String>>> check) {
        JsonPointer top = JsonPointer.empty();
        JsonPointer version = top.appendProperty("formatVersion");
        if (root.has("formatVersion")
                && value(version, text -> Values.wholeNumber("it", text, 1, Integer.MAX_VALUE)) > FORMAT_VERSION) {
            throw refusal(version, "this is newer than " + FORMAT_VERSION + ". Run it with a newer Tensormark.");
        }
        checkKeys(top, List.of("formatVersion", "description", "arrivals", "models"));
        JsonPointer list = top.appendProperty("models");
        int count = root.at(list).size();
        if (!root.at(list).isArray() || count == 0 || count > MAX_MODELS) {
            throw refusal(list, "it must be a list of 1 to " + MAX_MODELS + " entries such as " + EXAMPLE + ".");
        }
        boolean spread = root.has("arrivals")
                && value(top.appendProperty("arrivals"), text -> BoxLoad.isSpread("arrivals", text));
        List<Demand> models = IntStream.range(0, count)
                .mapToObj(i -> demand(list.appendIndex(i)))
                .toList();
        IntStream.range(0, count)
                .forEach(i -> checkParams(list.appendIndex(i), models.get(i).params(), check));
        return new BoxLoad(models, spread);
    }

    private Demand demand(JsonPointer entry) {
        checkKeys(entry, List.of("model", "period", "budget", "queue", "params", "description"));
        Map<String, List<String>> params = new LinkedHashMap<>();
        params.put("model", List.of(value(entry.appendProperty("model"), this::located)));
        JsonPointer given = entry.appendProperty("params");
        if (!root.at(given).isMissingNode() && !root.at(given).isObject()) {
            throw refusal(given, "it must be an object such as {\"threads\": 1}.");
        }
        root.at(given).fieldNames().forEachRemaining(name -> {
            if (params.put(name, values(given.appendProperty(name), name)) != null) {
                throw refusal(given.appendProperty(name), "the entry names its model already. Remove this one.");
            }
        });
        Duration period = value(entry.appendProperty("period"), text -> Demand.period("it", text));
        return new Demand(
                root.at(entry).has("budget")
                        ? value(entry.appendProperty("budget"), text -> Quantities.duration("it", text))
                        : period,
                period,
                root.at(entry).has("queue") && value(entry.appendProperty("queue"), LoadFile::flag),
                params);
    }

    /** A list, or else text that is cut at its commas as that of {@code -p} is. A file's name stays whole. */
    private List<String> values(JsonPointer at, String name) {
        Function<String, List<String>> read = text -> switch (name) {
            case "reference" -> List.of(located(text));
            case "inputs" ->
                List.of(ARRAY_FILE
                        .matcher(text)
                        .replaceAll(found -> Matcher.quoteReplacement(found.group(1) + located(found.group(2)))));
            default ->
                Selection.assignment(name + "=" + text, "a parameter needs a name")
                        .getValue();
        };
        return root.at(at).isArray() && !root.at(at).isEmpty()
                ? IntStream.range(0, root.at(at).size())
                        .mapToObj(i -> root.at(at).get(i).isArray()
                                ? List.of(root.at(at).get(i).toString())
                                : value(at.appendIndex(i), read))
                        .flatMap(List::stream)
                        .toList()
                : value(at, read);
    }

    /** The parameter at fault is the first with which the same refusal comes. */
    private void checkParams(
            JsonPointer entry, Map<String, List<String>> params, Consumer<Map<String, List<String>>> check) {
        String problem = problemWith(params, check);
        Map<String, List<String>> some = new LinkedHashMap<>();
        params.forEach((name, values) -> {
            some.put(name, values);
            if (problem != null && (some.size() == params.size() || problem.equals(problemWith(some, check)))) {
                throw refusal(
                        (name.equals("model") ? entry : entry.appendProperty("params")).appendProperty(name), problem);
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

    /** Beside the load file if it is there, and else as typed. */
    private String located(String typed) {
        Path beside = file.resolveSibling(UserPaths.parse(typed));
        return !typed.isBlank() && Files.isRegularFile(beside) ? beside.toString() : typed;
    }

    private static boolean flag(String text) {
        return Optional.ofNullable(BooleanUtils.toBooleanObject(text.strip()))
                .orElseThrow(() -> new BadInputException("it must be true or false, not '" + text + "'."));
    }

    private <T> T value(JsonPointer at, Function<String, T> read) {
        JsonNode node = root.at(at);
        if (!node.isValueNode() || node.isNull()) {
            throw refusal(
                    at,
                    (node.isMissingNode() ? "it is missing" : "it needs text or a number") + ". An entry looks like "
                            + EXAMPLE + ".");
        }
        try {
            return read.apply(node.asText());
        } catch (BadInputException e) {
            throw refusal(at, String.valueOf(e.getMessage()));
        }
    }

    private void checkKeys(JsonPointer object, List<String> known) {
        if (!root.at(object).isObject()) {
            throw refusal(object, "it must be a JSON object with keys from: " + String.join(", ", known) + ".");
        }
        root.at(object).fieldNames().forEachRemaining(key -> {
            if (!known.contains(key)) {
                throw refusal(object.appendProperty(key), Values.unknown("key", key, known));
            }
        });
    }

    /** A key that is absent has the line of what should hold it. */
    private UnreadableFileException refusal(JsonPointer at, String problem) {
        int line = Stream.iterate(at, Objects::nonNull, JsonPointer::head)
                .map(lines::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(1);
        String key =
                at.toString().replaceAll("/(\\d+)", "[$1]").replace('/', '.').replaceFirst("^\\.", ", ");
        return new UnreadableFileException(file, "line " + line + key + ": " + problem);
    }
}
