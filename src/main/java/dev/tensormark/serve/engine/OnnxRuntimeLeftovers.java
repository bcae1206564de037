package dev.tensormark.serve.engine;

import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.reflect.FieldUtils;

/** ONNX Runtime unpacks its libraries into a new temporary folder in every process, and leaves the folder behind. */
final class OnnxRuntimeLeftovers {
    private static final AtomicBoolean ARRANGED = new AtomicBoolean();

    private OnnxRuntimeLeftovers() {}

    static void deleteAtExit() {
        if (!ARRANGED.getAndSet(true)) {
            folder().ifPresent(folder ->
                    Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtils.deleteQuietly(folder.toFile()))));
        }
    }

    private static Optional<Path> folder() {
        try {
            return Optional.ofNullable((Path)
                    FieldUtils.readStaticField(Class.forName("ai.onnxruntime.OnnxRuntime"), "tempDirectory", true));
        } catch (ReflectiveOperationException | RuntimeException anotherVersion) {
            return Optional.empty();
        }
    }
}
