package dev.tensormark.cli.github;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.tensormark.common.Program;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/** Runs the steps of {@code action.yml} as GitHub's runner documents them, with folders in place of its caches and artifacts. */
final class Runner {
    static final Path ACTION = Path.of(".github/actions/gate").toAbsolutePath();
    private static final Pattern EXPRESSION = Pattern.compile("\\$\\{\\{(.*?)}}");

    /** The values of the context {@code github}, and the variables of every step. */
    final Map<String, String> github = new HashMap<>();

    final Map<String, String> environment = new HashMap<>();

    /** By the ref that saved them and their key, with the latest last. */
    final Map<List<String>, Path> caches = new LinkedHashMap<>();

    final Path artifacts;
    private final Path folder;
    private final JsonNode action =
            new YAMLMapper().readTree(ACTION.resolve("action.yml").toFile());
    private final Map<String, String> context = new HashMap<>();

    record Job(boolean passed, String log, String summary, List<String> restored) {}

    Runner(Path folder) throws IOException {
        this.folder = folder;
        artifacts = Files.createDirectories(folder.resolve("artifacts"));
    }

    /** The folder is the job's own, and holds its {@code workspace} and its {@code temp}. */
    Job run(Path machine, Map<String, String> inputs) throws Exception {
        context.clear();
        Map<String, String> variables = new HashMap<>(environment);
        github.forEach((name, value) -> {
            context.put("github." + name, value);
            if (!name.equals("token") && !name.contains(".")) {
                variables.put("GITHUB_" + name.toUpperCase(Locale.ROOT), value);
            }
        });
        context.putAll(Map.of("runner.os", "Linux", "runner.arch", "X64"));
        action.get("inputs")
                .properties()
                .forEach(input -> context.put(
                        "inputs." + input.getKey(),
                        inputs.getOrDefault(
                                input.getKey(),
                                fill(input.getValue().get("default").asText()))));
        Path summary = Files.writeString(machine.resolve("summary"), "");
        Path outputs = machine.resolve("outputs");
        variables.putAll(Map.of(
                "GITHUB_ACTION_PATH", ACTION.toString(),
                "GITHUB_WORKSPACE", machine.resolve("workspace").toString(),
                "GITHUB_STEP_SUMMARY", summary.toString(),
                "GITHUB_OUTPUT", outputs.toString(),
                "RUNNER_TEMP", machine.resolve("temp").toString(),
                "TENSORMARK_CACHE_DIR", machine.resolve("cache").toString()));
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        List<String> restored = new ArrayList<>();
        boolean passed = true;
        for (JsonNode step : action.at("/runs/steps")) {
            String id = "steps." + step.path("id").asText();
            if (!passed || !isTrue(fill(step.path("if").asText("true")))) {
                context.put(id + ".outcome", "skipped");
                continue;
            }
            boolean worked = true;
            if (step.has("uses")) {
                use(
                        step.get("uses").asText(),
                        name -> fill(step.get("with").path(name).asText()),
                        id,
                        restored);
            } else {
                Map<String, String> own = new HashMap<>(variables);
                step.get("env")
                        .properties()
                        .forEach(
                                one -> own.put(one.getKey(), fill(one.getValue().asText())));
                Files.writeString(outputs, "");
                worked = new Program(
                                List.of("bash", "-ec", step.get("run").asText()),
                                machine.resolve("workspace"),
                                Duration.ofMinutes(10),
                                own)
                        .succeeds(log, log);
                Files.readAllLines(outputs).stream()
                        .map(line -> line.split("=", 2))
                        .forEach(output -> context.put(id + ".outputs." + output[0], output[1]));
            }
            context.put(id + ".outcome", worked ? "success" : "failure");
            passed = worked || step.path("continue-on-error").asBoolean();
        }
        return new Job(passed, log.toString(UTF_8), Files.readString(summary), restored);
    }

    private void use(String name, UnaryOperator<String> with, String id, List<String> restored) throws IOException {
        File path = new File(with.apply("path"));
        switch (name) {
            case "actions/cache/restore@v6" -> {
                context.put(id + ".outputs.cache-primary-key", with.apply("key"));
                String start = StringUtils.defaultIfEmpty(with.apply("restore-keys"), with.apply("key"));
                Optional<List<String>> found = Stream.of(github.get("ref"), "refs/heads/main")
                        .flatMap(ref -> caches.keySet().stream()
                                .filter(key ->
                                        key.get(0).equals(ref) && key.get(1).startsWith(start))
                                .reduce((older, newer) -> newer)
                                .stream())
                        .findFirst();
                if (found.isPresent()) {
                    FileUtils.copyDirectory(caches.get(found.get()).toFile(), path.getParentFile());
                    context.put(
                            id + ".outputs.cache-hit",
                            String.valueOf(found.get().get(1).equals(with.apply("key"))));
                    restored.add(path.getName());
                }
            }
            case "actions/cache/save@v6" -> {
                if (path.exists()) {
                    Path saved = Files.createTempDirectory(folder, "cache");
                    FileUtils.copyToDirectory(path, saved.toFile());
                    caches.putIfAbsent(List.of(github.get("ref"), with.apply("key")), saved);
                }
            }
            case "actions/upload-artifact@v7" -> {
                if (path.exists()) {
                    FileUtils.copyDirectory(
                            path, artifacts.resolve(with.apply("name")).toFile());
                }
            }
            case "actions/download-artifact@v8" -> {
                File[] found = artifacts
                        .toFile()
                        .listFiles(one -> FilenameUtils.wildcardMatch(one.getName(), with.apply("pattern")));
                for (File one : found) {
                    FileUtils.copyDirectory(one, found.length == 1 ? path : new File(path, one.getName()));
                }
            }
            default -> throw new AssertionError("The stand-in does not know " + name);
        }
    }

    private String fill(String text) {
        return EXPRESSION.matcher(text).replaceAll(found -> Matcher.quoteReplacement(value(found.group(1))));
    }

    /** Knows the operators that the action uses. As on GitHub, the logical ones give one of their operands. */
    private String value(String expression) {
        String[] or = expression.split("\\|\\|", 2);
        String[] and = expression.split("&&", 2);
        String[] compared = expression.split("[=!]=", 2);
        if (or.length == 2) {
            return isTrue(value(or[0])) ? value(or[0]) : value(or[1]);
        }
        if (and.length == 2) {
            return isTrue(value(and[0])) ? value(and[1]) : value(and[0]);
        }
        if (compared.length == 2) {
            return String.valueOf(value(compared[0]).equalsIgnoreCase(value(compared[1])) == expression.contains("=="));
        }
        String word = expression.strip();
        assertThat(word).matches("'[^']*'|(github|runner|inputs|steps)\\.[\\w.-]+");
        return word.startsWith("'") ? StringUtils.strip(word, "'") : context.getOrDefault(word, "");
    }

    private static boolean isTrue(String value) {
        return !value.isEmpty() && !value.equals("false");
    }
}
