package dev.tensormark.suite;

import dev.tensormark.cli.ExitStatus;
import dev.tensormark.cli.Terminal;
import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.BadInputException;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.layout.TextLayout;
import dev.tensormark.workload.inference.Diagnosis;
import dev.tensormark.workload.inference.ModelInspection;
import dev.tensormark.workload.inference.model.MetricGan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.SystemUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "model",
        description = "Inspect, profile or optimize a model, or export the built-in one.",
        synopsisSubcommandLabel = "COMMAND")
final class ModelCommand {
    private final Terminal terminal;

    private ModelCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    static CommandLine withSubcommands(Terminal terminal) {
        return new CommandLine(new ModelCommand(terminal))
                .addSubcommand(new ModelProfileCommand(terminal))
                .addSubcommand(new ModelOptimizeCommand(terminal));
    }

    @Command(name = "export", description = "Save the built-in MetricGAN+ network, with its untrained weights.")
    int export(@Parameters(paramLabel = "FILE", description = "The ONNX file to write.") Path file) throws IOException {
        byte[] model = MetricGan.toOnnx();
        // A trained model under that name must not be replaced by an untrained one.
        long size = Files.isRegularFile(file) ? Files.size(file) : 0;
        if (size > 0 && (size != model.length || !Arrays.equals(Files.readAllBytes(file), model))) {
            throw new BadInputException(
                    file + " exists and holds something else. Give another name, or delete it first.");
        }
        AtomicFiles.write(file, model);
        terminal.progress("Wrote " + file + ": MetricGAN+ at full size, with seeded, untrained weights.");
        return ExitStatus.OK;
    }

    @Command(
            name = "inspect",
            description =
                    "Show a model's inputs and outputs, which engines run it, what slows it, and how to benchmark it.")
    int inspect(@Parameters(paramLabel = "FILE", description = "An ONNX file, or an OpenVINO .xml file.") String file)
            throws IOException {
        ModelInspection.Attempt attempt = ModelInspection.attempt(file);
        ModelInspection model = attempt.inspection();
        List<Map.Entry<String, String>> engines = List.copyOf(model.engines().entrySet());
        List<String> parts = new ArrayList<>(List.of(
                file + ": " + model.format() + "\n",
                values("Inputs", model.inputs(), List.of(model.batch())),
                values("Outputs", model.outputs(), List.of())));
        if (!engines.isEmpty()) {
            parts.add(TextLayout.table(new Table(
                    "Engines, on the CPU in f32",
                    List.of(
                            Table.Column.of("Engine", engines, Map.Entry::getKey),
                            Table.Column.of("Result", engines, Map.Entry::getValue)),
                    List.of())));
        }
        if (model.runs()) {
            Diagnosis diagnosis = Diagnosis.of(attempt.params());
            List<String> findings = diagnosis.findings().stream()
                    .flatMap(found ->
                            Stream.of("  From " + found.source() + ": " + found.problem(), "    Cure: " + found.cure()))
                    .toList();
            parts.add(
                    findings.isEmpty()
                            ? "The engines have no warnings.\n"
                            : "Warnings\n\n" + TextLayout.document(findings, List.of()));
            parts.add(command(
                    "Benchmark it" + (model.guessed() ? ", with the sizes that you deploy in place of these" : ""),
                    model.options()));
            if (diagnosis.streaming() != null) {
                parts.add(command("It seems to stream. To carry its state from call to call", diagnosis.streaming()));
            }
        }
        terminal.result(String.join("\n", parts));
        return ExitStatus.OK;
    }

    private static String command(String purpose, String options) {
        return TextLayout.document(
                List.of(purpose + ":", "  java -jar " + jarName() + " run MaskInference " + options), List.of());
    }

    private static String values(String title, List<ModelInspection.Value> values, List<String> notes) {
        List<Table.Column> columns = Stream.of(
                        Table.Column.of("Name", values, ModelInspection.Value::name),
                        Table.Column.of("Type", values, ModelInspection.Value::type),
                        Table.Column.of("Axes", values, ModelInspection.Value::axes),
                        Table.Column.of("Filled with", values, ModelInspection.Value::values))
                .filter(column -> !column.cells().stream().allMatch(String::isEmpty))
                .toList();
        return TextLayout.table(new Table(title, columns, notes));
    }

    /** As the user typed it, unless that would need quotes. */
    private static String jarName() {
        return SystemUtils.JAVA_CLASS_PATH.matches("[\\w./-]+\\.jar") ? SystemUtils.JAVA_CLASS_PATH : "benchmarks.jar";
    }
}
