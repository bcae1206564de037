package dev.tensormark.suite.capacity;

import static java.util.Objects.requireNonNull;

import dev.tensormark.report.content.Chart;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** The lines of a capacity chart. */
final class LatencyLines {
    private LatencyLines() {}

    /** One line for each percentile that any run has, and for the longest wait. The caller may add to the list. */
    static <T> List<Chart.Series> of(List<T> runs, ToDoubleFunction<T> load, Function<T, Map<String, Double>> millis) {
        List<Chart.Series> lines = new ArrayList<>();
        for (String statistic : List.of("p50", "p95", "p99", "max")) {
            List<T> having = runs.stream()
                    .filter(run -> millis.apply(run).containsKey(statistic))
                    .toList();
            if (!having.isEmpty()) {
                lines.add(new Chart.Series(
                        statistic,
                        Chart.points(
                                having,
                                load,
                                run -> requireNonNull(millis.apply(run).get(statistic)))));
            }
        }
        return lines;
    }
}
