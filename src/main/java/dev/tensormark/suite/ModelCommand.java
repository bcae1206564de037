package dev.tensormark.suite;

import dev.tensormark.cli.ExitStatus;
import dev.tensormark.cli.Subcommand;
import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.BadInputException;
import dev.tensormark.model.Diagnosis;
import dev.tensormark.model.ModelInspection;
import dev.tensormark.report.content.Section;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.serve.graph.MetricGan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.SystemUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "model",
        description = "Inspect, profile, optimize or compare models, or export the built-in one.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {ModelProfileCommand.class, ModelOptimizeCommand.class, ModelCompareCommand.class})
final class ModelCommand extends Subcommand {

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
        List<Table> tables = new ArrayList<>(List.of(
                values("Inputs", model.inputs()).note(model.batch()).build(),
                values("Outputs", model.outputs()).build()));
        if (!engines.isEmpty()) {
            tables.add(new TableBuilder<>("Engines, on the CPU in f32", engines)
                    .text("Engine", Map.Entry::getKey)
                    .text("Result", Map.Entry::getValue)
                    .build());
        }
        Section contents = Section.of("Model", List.of(file + ": " + model.format()), tables);
        Section advice = Section.of(
                "Advice", model.runs() ? advice(model, Diagnosis.of(attempt.params())) : List.of(), List.of());
        terminal.result(() -> List.of(contents, advice));
        return ExitStatus.OK;
    }

    private static List<String> advice(ModelInspection model, Diagnosis diagnosis) {
        List<String> lines = new ArrayList<>(
                diagnosis.findings().isEmpty() ? List.of("The engines have no warnings.") : List.of("Warnings", ""));
        diagnosis
                .findings()
                .forEach(found -> lines.addAll(
                        List.of("  From " + found.source() + ": " + found.problem(), "    Cure: " + found.cure())));
        lines.addAll(command(
                "Benchmark it" + (model.guessed() ? ", with the sizes that you deploy in place of these" : ""),
                model.options()));
        if (diagnosis.streaming() != null) {
            lines.addAll(command("It seems to stream. To carry its state from call to call", diagnosis.streaming()));
        }
        return lines;
    }

    private static List<String> command(String purpose, String options) {
        return List.of("", purpose + ":", "  java -jar " + jarName() + " run Inference " + options);
    }

    private static TableBuilder<ModelInspection.Value> values(String title, List<ModelInspection.Value> values) {
        return new TableBuilder<>(title, values)
                .text("Name", ModelInspection.Value::name)
                .text("Type", ModelInspection.Value::type)
                .text("Axes", ModelInspection.Value::axes)
                .text("Filled with", ModelInspection.Value::values);
    }

    /** As the user typed it, unless that would need quotes. */
    private static String jarName() {
        return SystemUtils.JAVA_CLASS_PATH.matches("[\\w./-]+\\.jar") ? SystemUtils.JAVA_CLASS_PATH : "benchmarks.jar";
    }
}
