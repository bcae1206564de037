package dev.tensormark.cli;

import dev.tensormark.common.Values;
import dev.tensormark.gate.ExtraMetric;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** What counts as a change. */
final class ThresholdOptions {
    @Option(
            names = "--threshold",
            paramLabel = "PERCENT",
            converter = Converters.Percentage.class,
            description = "The smallest change that counts; 5%% by default.")
    double threshold = 0.05;

    @Option(
            names = "--metric",
            paramLabel = "NAME",
            split = ",",
            description = "Judge these beside the mean: allocation, p95, p99, memory, load.")
    List<String> metrics = new ArrayList<>();

    Set<ExtraMetric> extraMetrics() {
        return metrics.stream()
                .filter(name -> !Values.fold(name).equals("mean"))
                .map(name -> Values.choice("metric", name, ExtraMetric.class))
                .collect(Collectors.toSet());
    }
}
