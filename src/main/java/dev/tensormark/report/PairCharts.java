package dev.tensormark.report;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.report.content.Chart;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What each lockstep verdict rests on: the ratio of every pair, and how the forks warmed up. */
final class PairCharts {
    private PairCharts() {}

    static List<Chart> of(List<CaseVerdict> cases, Function<CaseId, String> labels) {
        return cases.stream()
                .filter(one -> !one.pairs().isEmpty())
                .flatMap(one -> {
                    String name = labels.apply(one.id()) + ", " + Cases.mode(one.id());
                    return Stream.concat(ratios(name, one).stream(), warmUp(name, one).stream());
                })
                .toList();
    }

    private static List<Chart> ratios(String name, CaseVerdict one) {
        List<CaseVerdict.Pair> pairs = one.pairs();
        List<Chart.Point> ratios = IntStream.range(0, pairs.size())
                .mapToObj(i -> new Chart.Point(i, 100 * (pairs.get(i).ratio() - 1)))
                .toList();
        return Chart.lines(
                name + ": pairs",
                new Chart.Axis(
                        "pair",
                        false,
                        IntStream.rangeClosed(1, pairs.size())
                                .mapToObj(String::valueOf)
                                .toList()),
                Chart.Axis.linear("change in cost [%]"),
                List.of(
                        new Chart.Series("change", ratios),
                        new Chart.Series(
                                "threshold",
                                "limit",
                                ratios.stream()
                                        .map(point -> new Chart.Point(point.x(), 100 * one.threshold()))
                                        .toList())),
                "Each point is one JVM of each side. Above zero is slower.");
    }

    /** The first pair warms up longest, and the last shows what the others got. */
    private static List<Chart> warmUp(String name, CaseVerdict one) {
        List<Chart.Series> curves = new ArrayList<>();
        IntStream.of(1, one.pairs().size()).distinct().forEach(number -> {
            CaseVerdict.Pair pair = one.pairs().get(number - 1);
            curves.add(curve("base, pair " + number, pair.baseFork()));
            curves.add(curve("new, pair " + number, pair.newFork()));
        });
        curves.removeIf(curve -> curve.points().size() < 2);
        return Chart.lines(
                name + ": warm-up",
                Chart.Axis.linear("time that the fork has run [s]"),
                Chart.Axis.fitting(
                        requireNonNullElse(one.estimate().unit(), ""),
                        curves.stream()
                                .flatMap(curve -> curve.points().stream())
                                .mapToDouble(Chart.Point::y)),
                curves,
                "A line's last point is the score that was timed. Before it, the two sides may have shared the machine.");
    }

    private static Chart.Series curve(String name, CaseVerdict.Fork fork) {
        List<Double> scores = fork.warmUpScores();
        return new Chart.Series(
                name,
                Stream.concat(
                                IntStream.range(0, scores.size())
                                        .mapToObj(i -> new Chart.Point(
                                                fork.warmUpSeconds() * (i + 0.5) / scores.size(), scores.get(i))),
                                Stream.of(new Chart.Point(fork.warmUpSeconds() + fork.seconds() / 2, fork.score())))
                        .toList());
    }
}
