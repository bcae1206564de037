package dev.tensormark.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.workload.inference.Inference;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The Java side of {@code side_by_side.py}: the benchmark's own call, timed in turns that standard input grants. */
final class InferenceTurns {
    private InferenceTurns() {}

    /** Takes the benchmark's parameters as {@code NAME=VALUE}. Answers a turn in seconds with its median call. */
    public static void main(String[] args) throws IOException {
        Map<String, String> params =
                Stream.of(args).map(arg -> arg.split("=", 2)).collect(Collectors.toMap(p -> p[0], p -> p[1]));
        BufferedReader turns = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        try (Inference inference = Inference.prepare(params)) {
            inference.load();
            inference.check();
            for (String turn = turns.readLine(); turn != null; turn = turns.readLine()) {
                System.out.println(medianSeconds(inference, Double.parseDouble(turn)));
            }
        }
    }

    private static double medianSeconds(Inference inference, double turnSeconds) {
        DoubleStream.Builder calls = DoubleStream.builder();
        long end = System.nanoTime() + (long) (turnSeconds * 1e9);
        for (long start = System.nanoTime(); start < end; start = System.nanoTime()) {
            inference.call();
            calls.add((System.nanoTime() - start) / 1e9);
        }
        double[] sorted = calls.build().sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
