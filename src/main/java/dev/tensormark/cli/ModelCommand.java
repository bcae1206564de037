package dev.tensormark.cli;

import dev.tensormark.result.AtomicFiles;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.inference.MetricGan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "model", description = "Work with ONNX models.", synopsisSubcommandLabel = "COMMAND")
final class ModelCommand {
    private final Terminal terminal;

    ModelCommand(Terminal terminal) {
        this.terminal = terminal;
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
}
