package dev.tensormark.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.workload.array.ArrayWorkload;
import dev.tensormark.workload.dataset.DatasetWorkload;
import dev.tensormark.workload.inference.Inference;
import dev.tensormark.workload.meter.MeterWorkload;
import dev.tensormark.workload.training.TrainingWorkload;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleSupplier;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.openjdk.jmh.infra.Blackhole;

/** The Java side of {@code side_by_side.py}: a benchmark's own call, timed in turns that standard input grants. */
final class Turns {
    /** JMH's own sink, in the mode that the compiler treats as a use. {@code side_by_side.py} gives the JVM options. */
    private static final Blackhole SINK = new Blackhole(
            "Today's password is swordfish. I understand instantiating Blackholes directly is dangerous.");

    /** Calls are timed in groups of at least this length, so that reading the clock does not count. */
    private static final double SHORTEST_SAMPLE_SECONDS = 200e-6;

    /** Results go here, so that the compiler cannot drop the work. */
    static Object lastResult;

    static double sum;

    private Turns() {}

    /** Takes a workload and its parameters as {@code NAME=VALUE}. Answers a turn in seconds with its median call. */
    public static void main(String[] args) throws IOException {
        Map<String, String> params = params(args);
        switch (args[0]) {
            case "inference" -> {
                try (Inference inference = Inference.prepare(params)) {
                    inference.load();
                    inference.check();
                    serve(inference::call, () -> {});
                }
            }
            case "array" -> {
                try (ArrayWorkload arrays = ArrayWorkload.stacking(params)) {
                    serve(() -> lastResult = arrays.call(), () -> {});
                }
            }
            case "meter" -> {
                DoubleSupplier operation = meterOperation(MeterWorkload.prepare(params), params.get("method"));
                serve(() -> sum += operation.getAsDouble(), () -> {});
            }
            case "dataset" -> {
                try (DatasetWorkload dataset = DatasetWorkload.prepare(params.get("method"), params)) {
                    serve(() -> dataset.call(SINK::consume), dataset::discardResult);
                }
            }
            case "training" -> {
                try (TrainingWorkload training = TrainingWorkload.prepare(params)) {
                    AtomicLong seed = new AtomicLong();
                    serve(() -> sum += training.train(seed.getAndIncrement()), () -> {});
                }
            }
            default -> throw new IllegalArgumentException("No workload " + args[0]);
        }
    }

    static Map<String, String> params(String[] args) {
        return Stream.of(args).skip(1).map(arg -> arg.split("=", 2)).collect(Collectors.toMap(p -> p[0], p -> p[1]));
    }

    private static DoubleSupplier meterOperation(MeterWorkload meters, String method) {
        return switch (method) {
            case "update" -> meters::update;
            case "median" -> meters::median;
            case "average" -> meters::average;
            default -> meters::bufferUpdate;
        };
    }

    /** Runs {@code between} after each sample, untimed. */
    static void serve(Runnable call, Runnable between) throws IOException {
        serveGroups(times -> repeat(call, times), between);
    }

    /** As {@link #serve}, for work that is told how many calls to make. */
    static void serveGroups(IntConsumer calls, Runnable between) throws IOException {
        BufferedReader turns = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        int group = 1;
        for (String turn = turns.readLine(); turn != null; turn = turns.readLine()) {
            DoubleStream.Builder samples = DoubleStream.builder();
            long end = System.nanoTime() + (long) (Double.parseDouble(turn) * 1e9);
            do {
                long start = System.nanoTime();
                calls.accept(group);
                double seconds = (System.nanoTime() - start) / 1e9;
                between.run();
                samples.add(seconds / group);
                group *= seconds < SHORTEST_SAMPLE_SECONDS ? 2 : 1;
            } while (System.nanoTime() < end);
            double[] sorted = samples.build().sorted().toArray();
            System.out.println((sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2);
        }
    }

    static void repeat(Runnable call, int times) {
        for (int i = 0; i < times; i++) {
            call.run();
        }
    }
}
