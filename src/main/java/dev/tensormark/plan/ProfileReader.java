package dev.tensormark.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.JsonFiles;
import dev.tensormark.common.Quantities;
import dev.tensormark.common.TextFiles;
import dev.tensormark.common.UnreadableFileException;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.RunRecord;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads a built-in profile or a user's file. A key that it does not know is refused, since it is most often a typo. */
public final class ProfileReader {
    public static final String NEEDS_BENCHMARKS =
            "needs a list such as \"benchmarks\": [{\"include\": \"MaskInference\"}].";
    /** The cases of {@code quick}, each with enough forks for {@code compare} to judge it. */
    private static final String BASELINE = "quick-baseline";

    static final List<String> BUILT_IN = RunRecord.BUILT_IN_PROFILES;

    private static final int BASELINE_FORKS = 6;

    private static final int FORMAT_VERSION = 1;
    private static final long MAX_MEBIBYTES = 1;
    private static final int MAX_FORKS = 1000;
    private static final int MAX_ITERATIONS = 100_000;
    private static final ObjectMapper JSON = JsonFiles.mapper()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private ProfileReader() {}

    /** A profile by name or path. */
    public static Profile read(String nameOrFile) {
        if (Values.fold(nameOrFile).equals(BASELINE)) {
            return read("quick").withForks(BASELINE, BASELINE_FORKS);
        }
        boolean builtIn = BUILT_IN.contains(Values.fold(nameOrFile));
        String name = builtIn ? Values.fold(nameOrFile) : UserPaths.withoutHome(nameOrFile.strip());
        try (Reader in = builtIn
                ? new InputStreamReader(
                        requireNonNull(ProfileReader.class.getResourceAsStream("profiles/" + name + ".json")), UTF_8)
                : TextFiles.open(locate(nameOrFile), MAX_MEBIBYTES)) {
            JsonNode content = JSON.readTree(in);
            try {
                return profile(name, builtIn, content);
            } catch (BadInputException e) {
                throw new UnreadableFileException(name, String.valueOf(e.getMessage()));
            }
        } catch (IOException e) {
            throw JsonFiles.explain(name, e, "Correct the profile's JSON.");
        }
    }

    public static boolean isBuiltIn(String name) {
        return BUILT_IN.contains(name);
    }

    private static Path locate(String nameOrFile) {
        Path given = UserPaths.parse(nameOrFile);
        return Stream.of(given, Path.of("profiles").resolve(given + ".json"))
                .filter(file -> Files.exists(file) && !Files.isDirectory(file))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        StringUtils.containsAny(nameOrFile, "./\\")
                                ? "The profile " + given + " is not an existing file. Check the path."
                                : Values.unknown("profile", nameOrFile, BUILT_IN) + " Or give a JSON file's path."));
    }

    private static Profile profile(String name, boolean builtIn, JsonNode root) {
        if (root.has("formatVersion")) {
            int version = Values.wholeNumber("formatVersion", text(root.get("formatVersion")), 1, Integer.MAX_VALUE);
            if (version > FORMAT_VERSION) {
                throw new BadInputException("has format version " + version + ". Run it with a newer Tensormark.");
            }
        }
        checkKeys("the profile", root, List.of("formatVersion", "description", "settings", "benchmarks", "gate"));
        Profile.Settings shared = settings(root.path("settings"));
        List<Profile.Entry> entries =
                items(root, "benchmarks").map(entry -> entry(entry, shared)).toList();
        List<GateRule> gate = items(root, "gate").map(ProfileReader::rule).toList();
        if (entries.isEmpty() && gate.isEmpty()) {
            throw new BadInputException(NEEDS_BENCHMARKS);
        }
        return new Profile(name, builtIn, entries, gate);
    }

    private static Stream<JsonNode> items(JsonNode root, String key) {
        return root.has(key) ? listed(root.get(key)).stream() : Stream.empty();
    }

    private static Profile.Entry entry(JsonNode entry, Profile.Settings shared) {
        checkKeys(
                "each entry of benchmarks", entry, List.of("include", "description", "params", "compare", "settings"));
        return new Profile.Entry(
                include(entry),
                params(entry),
                List.of(shared, settings(entry.path("settings"))),
                requireNonNullElse(texts(entry, "compare"), List.of()));
    }

    private static GateRule rule(JsonNode rule) {
        checkKeys("each entry of gate", rule, List.of("include", "description", "params", "threshold", "budgets"));
        Map<String, Double> budgets = new TreeMap<>();
        if (rule.has("budgets")) {
            checkKeys("budgets", rule.get("budgets"), GateRule.BUDGETS);
            for (Map.Entry<String, JsonNode> budget : rule.get("budgets").properties()) {
                String value = text(budget.getValue());
                String name = budget.getKey().equals(GateRule.DEVIATION) && value.contains("%")
                        ? GateRule.RELATIVE_DEVIATION
                        : budget.getKey();
                budgets.put(
                        name,
                        switch (name) {
                            case GateRule.BYTES_PER_CALL, GateRule.MEMORY -> Quantities.bytes(name, value);
                            case GateRule.OVERHEAD, GateRule.MISSES, GateRule.RELATIVE_DEVIATION ->
                                Quantities.threshold(name, value);
                            case GateRule.DEVIATION -> Quantities.amount(name, value);
                            default -> Quantities.seconds(name, value);
                        });
            }
        }
        Double threshold =
                rule.has("threshold") ? Quantities.threshold("threshold", text(rule.get("threshold"))) : null;
        return new GateRule(include(rule).pattern(), params(rule), threshold, budgets);
    }

    private static Pattern include(JsonNode entry) {
        if (!entry.path("include").isTextual()) {
            throw new BadInputException("each entry needs a pattern such as \"include\": \"MaskInference\".");
        }
        return Selection.pattern(entry.get("include").asText());
    }

    private static Map<String, List<String>> params(JsonNode entry) {
        JsonNode given = entry.path("params");
        if (!given.isMissingNode() && !given.isObject()) {
            throw new BadInputException("params must be an object such as {\"batch\": [1, 14]}.");
        }
        Map<String, List<String>> params = new LinkedHashMap<>();
        given.properties().forEach(param -> params.put(param.getKey(), values(param.getKey(), param.getValue())));
        return params;
    }

    private static List<String> values(String name, JsonNode given) {
        List<JsonNode> values = listed(given);
        if (values.isEmpty() || values.stream().anyMatch(value -> value.isNull() || value.isObject())) {
            throw new BadInputException("the parameter " + name + " needs a value or a list of values.");
        }
        return values.stream().map(ProfileReader::text).toList();
    }

    private static Profile.Settings settings(JsonNode given) {
        if (!given.isMissingNode()) {
            checkKeys(
                    "settings",
                    given,
                    List.of(
                            "forks",
                            "warmupIterations",
                            "warmupTime",
                            "iterations",
                            "time",
                            "timeout",
                            "profilers",
                            "jvmArgs"));
        }
        return new Profile.Settings(
                count(given, "forks", 1, MAX_FORKS),
                count(given, "warmupIterations", 0, MAX_ITERATIONS),
                time(given, "warmupTime"),
                count(given, "iterations", 1, MAX_ITERATIONS),
                time(given, "time"),
                time(given, "timeout"),
                texts(given, "profilers"),
                texts(given, "jvmArgs"));
    }

    private static @Nullable Integer count(JsonNode settings, String key, int min, int max) {
        return settings.has(key) ? Values.wholeNumber(key, text(settings.get(key)), min, max) : null;
    }

    private static @Nullable Duration time(JsonNode settings, String key) {
        return settings.has(key) ? Quantities.duration(key, text(settings.get(key))) : null;
    }

    private static @Nullable List<String> texts(JsonNode settings, String key) {
        if (!settings.has(key)) {
            return null;
        }
        List<JsonNode> values = listed(settings.get(key));
        if (!values.stream()
                .allMatch(value -> value.isTextual() && !value.asText().isBlank())) {
            throw new BadInputException(key + " must be a list of strings.");
        }
        return values.stream().map(value -> value.asText().strip()).toList();
    }

    private static List<JsonNode> listed(JsonNode oneOrMany) {
        return oneOrMany.isArray() ? oneOrMany.valueStream().toList() : List.of(oneOrMany);
    }

    /** A nested list stays in brackets, which is one way to write a shape. */
    private static String text(JsonNode value) {
        return value.isValueNode() ? value.asText() : value.toString();
    }

    private static void checkKeys(String what, JsonNode object, List<String> known) {
        if (!object.isObject()) {
            throw new BadInputException(
                    what + " must be a JSON object with keys from: " + String.join(", ", known) + ".");
        }
        object.fieldNames().forEachRemaining(key -> {
            if (!known.contains(key)) {
                throw new BadInputException(Values.unknown("key", key, known));
            }
        });
    }
}
