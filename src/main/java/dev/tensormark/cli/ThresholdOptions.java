package dev.tensormark.cli;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Quantities;
import dev.tensormark.common.Values;
import dev.tensormark.gate.Acceptance;
import dev.tensormark.gate.ExtraMetric;
import dev.tensormark.gate.Terms;
import dev.tensormark.plan.Selection;
import dev.tensormark.result.GateRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** What counts as a change. */
final class ThresholdOptions {
    static final double USUAL = 0.05;

    @Option(
            names = "--threshold",
            paramLabel = "PERCENT",
            converter = Converters.Percentage.class,
            description = "The largest slowdown that passes; 5%% by default.")
    double threshold = USUAL;

    @Option(
            names = "--metric",
            paramLabel = "NAME",
            split = ",",
            description = "Judge these beside the mean: allocation, p95, p99, memory, load.")
    List<String> metrics = new ArrayList<>();

    @Option(
            names = "--case-threshold",
            paramLabel = "REGEX=PERCENT",
            description = "Another threshold for the benchmarks whose names match, as in coldStart=15%%.")
    List<String> ofCases = new ArrayList<>();

    Terms terms(List<Acceptance> accepted, List<String> warnings) {
        return new Terms(
                threshold, ofCases.stream().map(ThresholdOptions::rule).toList(), extraMetrics(), accepted, warnings);
    }

    static GateRule rule(String text) {
        int equals = text.lastIndexOf('=');
        if (equals < 1) {
            throw new BadInputException(
                    "--case-threshold needs REGEX=PERCENT, as in coldStart=15%, not '" + text + "'.");
        }
        return new GateRule(
                Selection.pattern(text.substring(0, equals)).pattern(),
                Map.of(),
                Quantities.threshold("--case-threshold", text.substring(equals + 1)),
                Map.of());
    }

    private Set<ExtraMetric> extraMetrics() {
        return metrics.stream()
                .filter(name -> !Values.fold(name).equals("mean"))
                .map(name -> Values.choice("metric", name, ExtraMetric.class))
                .collect(Collectors.toSet());
    }
}
