package dev.tensormark.workload.inference;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.common.Program;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.workload.device.Host;
import dev.tensormark.workload.device.ProcessUsage;
import dev.tensormark.workload.inference.input.InferenceCase;
import dev.tensormark.workload.inference.model.ModelFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.StringUtils;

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
    private static final String RUNS = "runs ";

    private SizeSearch() {}

    /** With the usual batch, or only at 1. */
    record Found(int size, boolean usualBatch) {}

    static Optional<Found> in(String name, ModelFile model) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        try {
            Program.runMain(SizeSearch.class, name, TIME.plusNanos(NANOS_A_BYTE * model.bytes()), printed);
        } catch (TimeoutException atTheLimit) {
            // What ran until then stands.
        } catch (IOException e) {
            throw new WorkloadException("The model's sizes could not be tried: " + e.getMessage());
        }
        return printed.toString(UTF_8)
                .lines()
                .filter(line -> line.startsWith(RUNS))
                .map(StringUtils::split)
                .map(words -> new Found(Integer.parseInt(words[1]), Boolean.parseBoolean(words[2])))
                .reduce((earlier, later) -> later);
    }

    /** Prints each better finding for the model that the argument names. */
    public static void main(String[] arguments) {
        ModelFile model = ModelFile.orBuiltIn(
                InferenceCase.parse(Map.of("model", arguments[0])).modelFile());
        haltAbove(Math.min(BYTES + COPIES * model.bytes(), Host.freeMemoryBytes()));
        int best = 0;
        for (int size : SIZES) {
            if ((best <= 1 || size <= USUAL_SIZE) && runs(arguments[0], model, size, false)) {
                best = size;
                System.out.println(RUNS + size + " false");
            }
        }
        if (best > 0 && runs(arguments[0], model, best, true)) {
            System.out.println(RUNS + best + " true");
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
