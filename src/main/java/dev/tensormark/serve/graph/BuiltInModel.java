package dev.tensormark.serve.graph;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Written on first use, once a process, so that engines load it from disk as they would a user's model. */
public final class BuiltInModel {
    public static final Path FILE = write();

    private BuiltInModel() {}

    private static Path write() {
        try {
            Path file = Files.createTempFile(MetricGan.NAME, ".onnx");
            file.toFile().deleteOnExit();
            return Files.write(file, MetricGan.toOnnx());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write the built-in model to the temporary folder", e);
        }
    }
}
