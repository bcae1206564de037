package dev.tensormark.testing;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** JMH JSON made up for tests. Single quotes stand for double ones. */
public final class JmhFiles {
    public static final String INFER = "dev.tensormark.bench.MaskInferenceBenchmark.infer";

    private JmhFiles() {}

    public static String entry(String benchmark, String mode, String params, String unit, double score, String raw) {
        return "{'benchmark':'" + benchmark + "','mode':'" + mode + "','threads':1,'params':{" + params + "},"
                + "'primaryMetric':{'score':" + score + ",'scoreUnit':'" + unit + "',"
                + "'scorePercentiles':{'50.0':777,'95.0':777,'99.0':777}," + raw + "}}";
    }

    /** One fork whose calls took 1, 2, ... n ms. */
    public static String sampled(String benchmark, String params, int n) {
        String buckets =
                IntStream.rangeClosed(1, n).mapToObj(ms -> "[" + ms + ",1]").collect(joining(","));
        return entry(benchmark, "sample", params, "ms/op", (n + 1) / 2.0, "'rawDataHistogram':[[[" + buckets + "]]]");
    }

    public static Path write(Path file, String... entries) throws IOException {
        return Files.writeString(file, ("[" + String.join(",\n", entries) + "]").replace('\'', '"'));
    }
}
