package dev.tensormark.model;

import dev.tensormark.common.Jvm;
import dev.tensormark.common.SecondJvm;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.model.check.InferenceCase;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.machine.Host;
import dev.tensormark.serve.machine.ProcessUsage;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Finds a size for a model's open axes at which it runs. A size can take any time and memory, and a call cannot be stopped, so a
 * second JVM tries them, smallest first, and is ended at a limit.
 */
final class SizeSearch {
    /** Common lengths of text, images and audio. */
    private static final List<Integer> SIZES = List.of(1, 16, 64, 128, 224, 256, 512, 640, 16_000);
    /** A larger size is tried only until one above 1 has run. */
    static final int USUAL_SIZE = 128;

    private static final Duration TIME = Duration.ofSeconds(30);
    private static final long BYTES = 2L << 30;
    /** For each byte of the model, which is loaded several times. */
    private static final int NANOS_A_BYTE = 200;

    private static final int COPIES = 6;

    private SizeSearch() {}

    /** With the usual batch, or only at 1. */
    record Found(int size, boolean usualBatch) implements Serializable {}

    static Optional<Found> in(String name, ModelFile model) {
        try {
            // At the limit, the best size until then stands.
            return SecondJvm.<Found>run(
                            Jvm.plain(),
                            reply -> search(name, reply),
                            TIME.plusNanos(NANOS_A_BYTE * model.bytes()),
                            OutputStream.nullOutputStream())
                    .reply();
        } catch (IOException e) {
            throw new WorkloadException("The model's sizes could not be tried: " + e.getMessage());
        }
    }

    /** Runs in the second JVM, and reports each better size. */
    private static void search(String name, Consumer<Found> better) {
        ModelFile model =
                ModelFile.orBuiltIn(InferenceCase.parse(Map.of("model", name)).modelFile());
        haltAbove(Math.min(BYTES + COPIES * model.bytes(), Host.freeMemoryBytes()));
        int best = 0;
        for (int size : SIZES) {
            if ((best <= 1 || size <= USUAL_SIZE) && runs(name, model, size, false)) {
                best = size;
                better.accept(new Found(size, false));
            }
        }
        if (best > 0 && runs(name, model, best, true)) {
            better.accept(new Found(best, true));
        }
    }

    private static boolean runs(String name, ModelFile model, int size, boolean usualBatch) {
        return ModelInspection.anyRuns(
                ModelInspection.tryEngines(ModelInspection.sized(name, model, size, usualBatch)));
    }

    private static void haltAbove(long bytes) {
        Thread watch = new Thread(() -> {
            while (ProcessUsage.peakResidentBytes().orElse(0) < bytes) {
                LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
            }
            Runtime.getRuntime().halt(1);
        });
        watch.setDaemon(true);
        watch.start();
    }
}
