package dev.tensormark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.common.Program;
import dev.tensormark.serve.openvino.OpenVinoInstall;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.Repository;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.SystemUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Types each guide's commands into one shell, and looks for the words that the guide shows in what they print. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class GuidesTest {

    /** The jars are built after the tests, so the tests' class path stands in for whichever one a command names. */
    private static final String JAVA = """
            java() {
              if [ "$1" = -jar ]; then set -- dev.tensormark.cli.Main "${@:3}"; else shift 2; fi
              LD_LIBRARY_PATH=$LIBRARIES "$JAVA" -Djava.io.tmpdir="$TMPDIR" -cp "$CLASSES" "$@"
            }
            """;

    /** Less measuring, and a budget that any machine meets. */
    private static final Map<String, String> QUICK_FORMS = Map.of(
            "run infer",
            "run infer --time 300ms",
            "run --profile results/capacity/profile.json",
            "run --profile results/capacity/profile.json --time 8s",
            "--budget 100ms",
            "--budget 1s --cameras 2 --periods 12 -p engine=openvino -p precision=f32 -p batch=2 -p threads=1 -p streams=1");

    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>();

    private record Step(String command, String shown) {}

    @ParameterizedTest
    @ValueSource(strings = {"measure-your-model", "serve-your-model"})
    void aGuideToModelsWorksAsWritten(String guide) throws Exception {
        ChildJvm.needOpenVino();
        environment.put("LIBRARIES", OpenVinoInstall.find().missingEnvironment().getOrDefault("LD_LIBRARY_PATH", ""));
        follow(guide);
    }

    @Test
    void theGuideToTheGateWorksAsWritten() throws Exception {
        Repository.need("mvn");
        environment.put("TENSORMARK_CACHE_DIR", folder.resolve("cache").toString());
        for (String role : List.of("GIT_AUTHOR", "GIT_COMMITTER")) {
            environment.putAll(Map.of(role + "_NAME", "t", role + "_EMAIL", "t@example.org"));
        }
        follow("gate-your-project");
    }

    private void follow(String guide) throws Exception {
        List<Step> steps = stepsOf(Path.of("docs/guides", guide + ".md"));
        FileUtils.copyDirectory(
                Path.of("src/examples").toFile(), folder.resolve("src/examples").toFile());
        environment.putAll(Map.of(
                "JAVA", Path.of(SystemUtils.JAVA_HOME, "bin", "java").toString(),
                "CLASSES", SystemUtils.JAVA_CLASS_PATH,
                "TMPDIR", Files.createDirectory(folder.resolve("tmp")).toString(),
                "LOGS", folder.toString()));
        StringBuilder script = new StringBuilder(JAVA);
        for (int i = 0; i < steps.size(); i++) {
            script.append("{ %s; } >\"$LOGS/%d.out\" 2>&1; echo $? >\"$LOGS/%<d.status\"\n"
                    .formatted(quick(steps.get(i).command), i));
        }
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        boolean ran = new Program(List.of("bash", "-c", script.toString()), folder, Duration.ofMinutes(20), environment)
                .succeeds(printed, printed);

        assertThat(ran).as(printed.toString(UTF_8)).isTrue();
        assertThat(steps).anyMatch(step -> !step.shown.isBlank());
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            String output = Files.readString(folder.resolve(i + ".out"));
            assertThat(folder.resolve(i + ".status"))
                    .as("%s%n%s", step.command, output)
                    .hasContent(step.shown.startsWith("Failed") ? "1" : "0");
            wordsThatHoldOnAnyMachine(step.shown)
                    .forEach(line ->
                            assertThat(withoutFigures(output)).as(step.command).contains(line));
        }
    }

    private static List<Step> stepsOf(Path guide) throws IOException {
        return Pattern.compile("(?s)```console\n(.*?)```")
                .matcher(Files.readString(guide))
                .results()
                .flatMap(block -> Stream.of(block.group(1).replace("\\\n", "").split("(?m)^\\$ "))
                        .skip(1))
                .map(step -> new Step(StringUtils.substringBefore(step, '\n'), StringUtils.substringAfter(step, '\n')))
                .toList();
    }

    private static String quick(String command) {
        return StringUtils.replaceEach(
                command,
                QUICK_FORMS.keySet().toArray(String[]::new),
                QUICK_FORMS.values().toArray(String[]::new));
    }

    /** Without the tables' rows, the note on too few calls, and the sentences that name whichever engine was fastest. */
    private static Stream<String> wordsThatHoldOnAnyMachine(String shown) {
        return shown.replaceAll("(?m)^--[- ]+\n(.+\n)*", "")
                .replace("\n  ", " ")
                .lines()
                .filter(line -> !line.equals("...") && !line.matches("\\* .*|.*(onnxruntime|openvino).*"))
                .map(GuidesTest::withoutFigures);
    }

    private static String withoutFigures(String text) {
        return StringUtils.normalizeSpace(text).replaceAll("[0-9a-f]{12}|[0-9]+(\\.[0-9]+)?( [mu]?s\\b)?", "#");
    }
}
