package dev.tensormark.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.report.content.Chart;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Changes;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/** Each case's change with its interval, against its threshold. */
final class RatioCharts {
    private RatioCharts() {}

    static List<Chart> of(List<CaseVerdict> cases, Function<CaseId, String> labels) {
        List<CaseVerdict> known = cases.stream()
                .filter(judged -> requireNonNullElse(judged.estimate().ratio(), 0.0) > 0)
                .toList();
        boolean severalKinds = known.stream()
                        .map(judged -> List.of(judged.id().mode(), judged.id().threads()))
                        .distinct()
                        .count()
                > 1;
        Function<CaseVerdict, String> names =
                judged -> labels.apply(judged.id()) + (severalKinds ? ", " + Cases.mode(judged.id()) : "");
        Chart.Axis scale = scaleFor(known);
        return Chart.parts(known, Chart.MAX_ROWS).stream()
                .map(part -> chart(part, scale, names))
                .toList();
    }

    /** One for all the charts, so that a length means the same in each. It shows an interval to within a factor of 2. */
    private static Chart.Axis scaleFor(List<CaseVerdict> cases) {
        DoubleSummaryStatistics shown = cases.stream()
                .flatMapToDouble(judged -> {
                    double ratio = requireNonNull(judged.estimate().ratio());
                    return DoubleStream.of(
                            1,
                            1 + judged.threshold(),
                            Math.max(
                                    ratio / 2,
                                    requireNonNullElse(judged.estimate().low(), ratio)),
                            Math.min(
                                    ratio * 2,
                                    requireNonNullElse(judged.estimate().high(), ratio)));
                })
                .summaryStatistics();
        return Chart.Axis.ofChanges("change from base to new; above zero is worse", shown.getMin(), shown.getMax());
    }

    private static Chart chart(List<CaseVerdict> cases, Chart.Axis scale, Function<CaseVerdict, String> names) {
        Map<String, List<Chart.Point>> byVerdict = new LinkedHashMap<>();
        List<Chart.Point> thresholds = new ArrayList<>();
        for (int row = 0; row < cases.size(); row++) {
            CaseVerdict judged = cases.get(row);
            CaseVerdict.Estimate estimate = judged.estimate();
            byVerdict
                    .computeIfAbsent(Changes.verdict(judged), verdict -> new ArrayList<>())
                    .add(new Chart.Point(requireNonNull(estimate.ratio()), row, estimate.low(), estimate.high()));
            thresholds.add(new Chart.Point(1 + judged.threshold(), row));
        }
        List<Chart.Series> series = new ArrayList<>();
        byVerdict.forEach((verdict, points) -> series.add(
                new Chart.Series(verdict, verdict.equals(Changes.NOT_SLOWER) ? "unchanged" : verdict, points)));
        series.add(new Chart.Series("threshold", "threshold", thresholds));
        return new Chart(
                Chart.Kind.ROWS,
                "Ratios with their intervals",
                scale,
                new Chart.Axis("", false, cases.stream().map(names).toList()),
                series,
                List.of(new Chart.Mark(1, "")),
                cases.stream()
                                .map(CaseVerdict::estimate)
                                .anyMatch(found -> requireNonNullElse(found.low(), 1.0)
                                                < scale.range().get(0)
                                        || requireNonNullElse(found.high(), 1.0)
                                                > scale.range().get(1))
                        ? "An arrow marks an interval that is cut off at the edge."
                        : "");
    }
}
