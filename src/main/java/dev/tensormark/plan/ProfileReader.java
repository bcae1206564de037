package dev.tensormark.plan;

import static dev.tensormark.common.JsonInput.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.JsonFiles;
import dev.tensormark.common.JsonInput;
import dev.tensormark.common.Quantities;
import dev.tensormark.common.TextFiles;
import dev.tensormark.common.UnreadableFileException;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.RunRecord;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads a built-in profile or a user's file.  */
public final class ProfileReader {
    public static final String NEEDS_BENCHMARKS =
            "needs a list such as \"benchmarks\": [{\"include\": \"MaskInference\"}].";
    /** The cases of {@code quick}, each with enough forks for {@code compare} to judge it. */
    private static final String BASELINE = "quick-baseline";

    static final List<String> BUILT_IN = RunRecord.BUILT_IN_PROFILES;

    private static final String NEEDS_PATTERN = "each entry needs a pattern such as \"include\": \"MaskInference\".";

    private static final Profile.Settings BASELINE_FORKS =
            new Profile.Settings(6, null, null, null, null, null, null, null, null);

    private static final int FORMAT_VERSION = 1;
    private static final long MAX_MEBIBYTES = 1;
    private static final int MAX_FORKS = 1000;
    private static final int MAX_ITERATIONS = 100_000;
    private static final SimpleModule VALUES = new SimpleModule()
            .addDeserializer(Integer.class, JsonInput.reader(ProfileReader::count))
            .addDeserializer(String.class, JsonInput.reader((key, value) -> string(value)))
            .addDeserializer(Pattern.class, JsonInput.reader((key, value) -> pattern(value)))
            .addDeserializer(Duration.class, JsonInput.reader((key, value) -> Quantities.duration(key, text(value))))
            .addDeserializer(Double.class, JsonInput.reader((key, value) -> Quantities.threshold(key, text(value))))
            .addDeserializer(Budgets.class, JsonInput.reader((key, value) -> budgets(value)));

    record Content(
            @Nullable JsonNode formatVersion,
            @Nullable JsonNode description,
            Profile.@Nullable Settings settings,
            @Nullable List<Entry> benchmarks,
            @Nullable List<Rule> gate) {}

    record Entry(
            @Nullable Pattern include,
            @Nullable JsonNode description,
            @Nullable Map<String, JsonInput.ParamValues> params,
            @Nullable List<String> compare,
            Profile.@Nullable Settings settings) {}

    record Rule(
            @Nullable Pattern include,
            @Nullable JsonNode description,
            @Nullable Map<String, JsonInput.ParamValues> params,
            @Nullable Double threshold,
            @Nullable Budgets budgets) {}

    record Budgets(Map<String, Double> limits) {}

    private ProfileReader() {}

    /** A profile by name or path. */
    public static Profile read(String nameOrFile) {
        boolean builtIn = BUILT_IN.contains(Values.fold(nameOrFile));
        String name = builtIn ? Values.fold(nameOrFile) : UserPaths.withoutHome(nameOrFile.strip());
        return read(
                name,
                builtIn,
                () -> builtIn
                        ? openBuiltIn(name.equals(BASELINE) ? "quick" : name)
                        : TextFiles.open(locate(nameOrFile), MAX_MEBIBYTES));
    }

    /** A file that messages call by another name. */
    public static Profile read(Path file, String name) {
        return read(name, false, () -> TextFiles.open(file, MAX_MEBIBYTES));
    }

    /** The files that a name can stand for, in the order in which they are tried. A built-in profile has none. */
    public static List<Path> filesFor(String nameOrFile) {
        Path given = UserPaths.parse(nameOrFile);
        return BUILT_IN.contains(Values.fold(nameOrFile))
                ? List.of()
                : List.of(given, Path.of("profiles").resolve(given + ".json"));
    }

    private static Profile read(String name, boolean builtIn, IOSupplier<Reader> text) {
        try (Reader in = text.get()) {
            return profile(
                    name,
                    builtIn,
                    new JsonInput(
                            name,
                            in,
                            JsonFiles.mapper()
                                    .addModule(VALUES)
                                    .enable(DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY)));
        } catch (IOException e) {
            throw JsonFiles.explain(name, e, "Correct the profile's JSON.");
        }
    }

    private static Reader openBuiltIn(String name) {
        return new InputStreamReader(
                requireNonNull(ProfileReader.class.getResourceAsStream("profiles/" + name + ".json")), UTF_8);
    }

    private static Path locate(String nameOrFile) {
        Path given = UserPaths.parse(nameOrFile);
        return filesFor(nameOrFile).stream()
                .filter(file -> Files.exists(file) && !Files.isDirectory(file))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        StringUtils.containsAny(nameOrFile, "./\\")
                                ? "The profile " + given + " is not an existing file. Check the path."
                                : Values.unknown("profile", nameOrFile, BUILT_IN) + " Or give a JSON file's path."));
    }

    private static Profile profile(String name, boolean builtIn, JsonInput json) throws IOException {
        Content content = json.bind(Content.class, FORMAT_VERSION);
        List<Profile.Entry> entries = new ArrayList<>();
        for (Entry entry : requireNonNullElse(content.benchmarks, List.<Entry>of())) {
            if (entry.include == null) {
                throw json.refusal("/benchmarks/" + entries.size(), NEEDS_PATTERN);
            }
            entries.add(new Profile.Entry(
                    entry.include,
                    params(entry.params),
                    Stream.of(
                                    content.settings,
                                    entry.settings,
                                    builtIn && name.equals(BASELINE) ? BASELINE_FORKS : null)
                            .filter(Objects::nonNull)
                            .toList(),
                    requireNonNullElse(entry.compare, List.of())));
        }
        List<GateRule> gate = new ArrayList<>();
        for (Rule rule : requireNonNullElse(content.gate, List.<Rule>of())) {
            if (rule.include == null) {
                throw json.refusal("/gate/" + gate.size(), NEEDS_PATTERN);
            }
            gate.add(new GateRule(
                    rule.include.pattern(),
                    params(rule.params),
                    rule.threshold,
                    rule.budgets == null ? Map.of() : rule.budgets.limits));
        }
        if (entries.isEmpty() && gate.isEmpty()) {
            throw new UnreadableFileException(name, NEEDS_BENCHMARKS);
        }
        return new Profile(name, builtIn, List.copyOf(entries), List.copyOf(gate));
    }

    private static Map<String, List<String>> params(@Nullable Map<String, JsonInput.ParamValues> given) {
        Map<String, List<String>> params = new LinkedHashMap<>();
        if (given != null) {
            given.forEach((name, values) -> params.put(name, values.values()));
        }
        return params;
    }

    private static Budgets budgets(JsonNode given) {
        if (!given.isObject()) {
            throw new BadInputException(
                    "it must be a JSON object with keys from: " + String.join(", ", GateRule.BUDGETS) + ".");
        }
        Map<String, Double> limits = new TreeMap<>();
        given.forEachEntry((key, limit) -> {
            if (!GateRule.BUDGETS.contains(key)) {
                throw new BadInputException(Values.unknown("key", key, GateRule.BUDGETS));
            }
            String value = text(limit);
            if (key.equals(GateRule.DEVIATION) && Values.fold(value).matches(".*(%|db)")) {
                limits.putAll(
                        GateRule.holding("", AccuracyLimit.parse(key, value)).budgets());
                return;
            }
            limits.put(
                    key,
                    switch (key) {
                        case GateRule.BYTES_PER_CALL, GateRule.MEMORY -> Quantities.bytes(key, value);
                        case GateRule.OVERHEAD, GateRule.MISSES, GateRule.RELATIVE_DEVIATION ->
                            Quantities.threshold(key, value);
                        case GateRule.DEVIATION -> Quantities.amount(key, value);
                        case GateRule.SCORE -> AccuracyLimit.parseScore(key, value);
                        default -> Quantities.seconds(key, value);
                    });
        });
        return new Budgets(limits);
    }

    private static int count(String key, JsonNode value) {
        return Values.wholeNumber(
                key,
                text(value),
                key.equals("warmupIterations") ? 0 : 1,
                key.equals("forks") ? MAX_FORKS : MAX_ITERATIONS);
    }

    private static Pattern pattern(JsonNode value) {
        if (!value.isTextual()) {
            throw new BadInputException(NEEDS_PATTERN);
        }
        return Selection.pattern(value.asText());
    }

    private static String string(JsonNode value) {
        if (!value.isTextual() || value.asText().isBlank()) {
            throw new BadInputException("it must be a string that is not blank.");
        }
        return value.asText().strip();
    }
}
