package dev.tensormark.cli;

import static dev.tensormark.cli.InProcess.tensormark;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Drives the commands over files as a release wrote them, and holds all that they print against stored copies. After a
 * change that is meant, {@code -Dtensormark.test.rewriteGolden} stores the new output for review.
 */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "The stored output has paths with forward slashes")
class GoldenTest {
    private static final Path RESOURCES = Path.of("src/test/resources");

    /** A report adds missing files to a run folder, so it gets copies. Their path is printed, so it is fixed. */
    private static final Path INPUTS = Path.of("target/stored");

    @BeforeAll
    static void copyInputs() throws IOException {
        FileUtils.deleteDirectory(INPUTS.toFile());
        FileUtils.copyDirectory(RESOURCES.resolve("released").toFile(), INPUTS.toFile());
    }

    static Stream<Arguments> commands() {
        String tables = "text markdown csv json html";
        String verdicts = "text markdown json junit html";
        return Stream.of(
                        in(tables, "workloads", "report @run-workloads"),
                        in(tables, "history", "report @run-inference @run-inference-later"),
                        in(tables, "jmh-files", "report @jmh/base.json @jmh/table.txt @jmh/table.csv"),
                        in(verdicts, "training-verdicts", "report @verdicts-training"),
                        in(verdicts, "sharded-verdicts", "report @verdicts-shards"),
                        in(verdicts, "compare-runs", "compare @run-inference @run-inference-later"),
                        in(verdicts, "compare-files", "compare @jmh/base.json @jmh/new.json --strict"))
                .flatMap(cases -> cases);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("commands")
    void printsWhatIsStored(String name, String command) throws IOException {
        ChildJvm.Exit exit = tensormark(Stream.of(command.split(" "))
                .map(word -> word.replace("@", INPUTS + "/"))
                .toArray(String[]::new));
        assertGolden(name, "status " + exit.status() + "\n" + exit.err() + "--\n" + withoutAssets(exit.out()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"benchmark_map_filter.json", "dump-times_rnn.csv", "dump-times_mnist.csv"})
    void makesTheSourceScriptsFiles(String name) throws IOException {
        Path run = INPUTS.resolve("run-workloads");
        tensormark("report", run.toString());
        assertGolden(name, Files.readString(run.resolve(name)));
    }

    /** Which cases are available depends on the machine, so only their list is held. */
    @ParameterizedTest
    @ValueSource(strings = {"smoke", "quick", "full", "gpu", "capacity"})
    void aReleasedProfilePlansTheSameCases(String name) throws IOException {
        ChildJvm.Exit exit =
                tensormark("run", "--dry-run", "-p", "device=cpu", "--profile", INPUTS + "/profiles/" + name + ".json");
        assertThat(exit.status()).as(exit.err()).isZero();
        List<String> rows = exit.out()
                .lines()
                .skip(4)
                .map(row -> StringUtils.normalizeSpace(row.replaceFirst(" (pending|unavailable).*", "")))
                .toList();
        assertGolden("plan-" + name + ".text", String.join("\n", rows) + "\n");
    }

    @Test
    void everyReleasedFlagIsStillThere() throws IOException {
        for (String line : Files.readAllLines(INPUTS.resolve("flags.txt"))) {
            String help = tensormark((StringUtils.substringBefore(line, ':') + " --help").split(" "))
                    .out();
            assertThat(help.split("[\\s=,\\[\\]]+"))
                    .contains(StringUtils.substringAfter(line, ": ").split(" "));
        }
    }

    private static Stream<Arguments> in(String formats, String name, String command) {
        return Stream.of(formats.split(" "))
                .map(format -> Arguments.of(name + "." + format, command + " --format " + format));
    }

    /** The page's script and style are the same in every page, and a browser tests them. */
    private static String withoutAssets(String page) {
        return page.replaceAll("(?s)<(script|style)>.*</\\1>", "<$1/>").replaceFirst("sha256-[^']+", "");
    }

    private static void assertGolden(String name, String actual) throws IOException {
        Path golden = RESOURCES.resolve("golden").resolve(name + ".txt");
        if (Boolean.getBoolean("tensormark.test.rewriteGolden")) {
            Files.writeString(golden, actual);
        }
        assertThat(actual).isEqualTo(Files.readString(golden));
    }
}
