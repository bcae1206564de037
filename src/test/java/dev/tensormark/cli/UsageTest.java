package dev.tensormark.cli;

import static dev.tensormark.cli.InProcess.tensormark;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tensormark.serve.graph.MetricGan;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.JmhFiles;
import dev.tensormark.testing.NeedsOnnxRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
    @Test
    @EnabledOnOs(OS.LINUX)
    @Tag("slow")
    void aNameThatThePlainLocaleCannotSpellGetsOneMessage(@TempDir Path folder) throws Exception {
        assumeTrue(new ProcessBuilder("sh", "-c", "mkdir runs && echo [] > runs/$(printf '\\303\\251').json")
                        .directory(folder.toFile())
                        .start()
                        .waitFor()
                == 0);

        ChildJvm.Exit exit =
                new ChildJvm(folder).withEnvironment(Map.of("LC_ALL", "C")).tensormark("report", "runs");

        assertThat(exit.status()).isEqualTo(2);
        assertThat(exit.err()).hasLineCount(1).startsWith("Error: ");
    }

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            run -p batch=0              | batch must be a whole number from 1
            run -p batch=1,             | batch must be a whole number from 1
            run -p batch=999999         | over the limit
            run -p shape=63x            | as in 63x257
            run -p shape=63x256         | Use -p shape=Nx257
            run -p engine=tensorrt      | Choose from: onnxruntime, openvino
            run -p engine=opnevino      | Did you mean 'openvino'?
            run -p device=tpu           | Unknown device
            run -p threads=0            | threads, unless auto,
            run -p precision=fp16       | Did you mean 'f16'?
            run -p bacth=4              | Did you mean 'batch'?
            run -p batch                | NAME=VALUE
            run -p model=missing.onnx   | does not exist
            run -p model=README.md      | not an ONNX file
            run -p model=pom.xml        | not an OpenVINO IR file
            run --profile quik          | Did you mean 'quick'?
            run --profile pom.xml       | pom.xml: line 1
            run --shard 3/2             | I in --shard I/N
            run --require opnevino      | Did you mean 'openvino'?
            run --dryrun                | Did you mean --dry-run?
            run Nothing                 | No benchmark matches
            report missing              | no such file or folder
            report docs                 | holds no run.json
            report src --format yaml    | Unknown format
            model                       | Missing required subcommand
            setup cuda                  | setup --help
            MaskInference -p batch=0    | batch must be a whole number from 1
            MaskInference -p shape=(63,257) | JMH cuts -p values at commas
            MaskInference -p device=all | only with run and ab
            compare pom.xml pom.xml --threshold 5 | with its sign
            compare pom.xml pom.xml     | no JMH summary table
            ab                          | one of three ways
            ab --vary a=1,2 -prof gc    | own command line, which takes no
            ab --base a.jar             | one of three ways
            ab --base a.jar --new b.jar | not an existing file
            ab --base pom.xml --new pom.xml | not a jar
            ab --vary engine=openvino   | two values
            ab --vary a=1,2 --max-time 30 | --max-time must be a time
            ab --vary a=1,2 --warmup 3  | --warmup must be a time
            ab --vary a=1,2 --strict --allow-undecided | only one of
            bisect --good v1 --format junit | Choose from: text, markdown, json, html.
            capacity --budget 9ms --format html | Choose from: text, json.
            capacity --budget 9ms --tolerance 1 | --tolerance must be a percentage
            report missing --format junit | Choose from: text, markdown, csv, json, html.
            model optimize a b --keep-float ( | not a regular expression
            ab --vary a=1,2 --format csv | Unknown format
            ab --vary a=1,2 --new-jvm src | not a JVM
            --nonsense                  | JMH's options
            """)
    void badInputGetsOneMessageAndStatusTwo(String command, String message) {
        ChildJvm.Exit exit = tensormark(command.split(" "));
        assertThat(exit.err()).startsWith("Error: ").contains(message).hasLineCount(1);
        assertThat(exit.status()).isEqualTo(2);
        assertThat(exit.out()).isEmpty();
    }

    @Test
    @NeedsOnnxRuntime
    void aDryRunListsCasesAndWritesNothing() {
        Path out = folder.resolve("run");
        ChildJvm.Exit exit =
                tensormark("run", "coldStart", "-p", "engine=onnxruntime", "--dry-run", "--out", out.toString());
        assertThat(exit.out())
                .contains("2 forks, about", "MaskInferenceBenchmark.coldStart")
                .doesNotContain(".infer");
        assertThat(exit.status()).isZero();
        assertThat(out).doesNotExist();
    }

    @Test
    void exportKeepsAnotherFileOfThatName() throws IOException {
        Path file = folder.resolve("new folder/mask.onnx");
        assertThat(tensormark("model", "export", file.toString()).status()).isZero();
        assertThat(file).hasBinaryContent(MetricGan.toOnnx());
        assertThat(tensormark("model", "export", file.toString()).status()).isZero();

        Files.writeString(file, "trained");
        assertThat(tensormark("model", "export", file.toString()).status()).isEqualTo(2);
        assertThat(file).hasContent("trained");
    }

    @Test
    void aReportIsNotWrittenOverResults() throws IOException {
        String source = JmhFiles.write(folder.resolve("r.json"), JmhFiles.sampled("a.B.c", "", 3))
                .toString();
        assertThat(tensormark("report", source, "--format", "json", "--out", source)
                        .status())
                .isEqualTo(2);

        String other = Files.copy(Path.of(source), folder.resolve("other.json")).toString();
        assertThat(tensormark("report", source, "--out", other).status()).isEqualTo(2);

        Path markdown = folder.resolve("r.md");
        assertThat(tensormark("report", source, "--format", "Markdown", "--out", markdown.toString())
                        .out())
                .isEmpty();
        assertThat(markdown).content().contains("## a.B");
    }

    @Test
    void helpShowsExamples() {
        assertThat(tensormark("--help").out()).contains("Examples:", "devices");
        assertThat(tensormark("run", "-h").out()).contains("--resume");
    }

    @Test
    void aRunThatIsNamedTwiceCountsOnce() {
        assertThat(tensormark("report", "results/reference", "./results/../results/reference")
                        .out())
                .isEqualTo(tensormark("report", "results/reference").out());
    }
}
