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
                .filter(verdict -> !verdict.pairs().isEmpty())
                .flatMap(verdict -> {
                    String name = labels.apply(verdict.id()) + ", " + Cases.mode(verdict.id());
                    return Stream.concat(ratios(name, verdict).stream(), warmUp(name, verdict).stream());
                })
                .toList();
    }

    private static List<Chart> ratios(String name, CaseVerdict verdict) {
        List<CaseVerdict.Pair> pairs = verdict.pairs();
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
                                        .map(point -> new Chart.Point(point.x(), 100 * verdict.threshold()))
                                        .toList())),
                "Each point is one JVM of each side. Above zero is slower.");
    }

    /** The first pair warms up longest, and the last shows what the others got. */
    private static List<Chart> warmUp(String name, CaseVerdict verdict) {
        List<Chart.Series> curves = new ArrayList<>();
        IntStream.of(1, verdict.pairs().size()).distinct().forEach(number -> {
            CaseVerdict.Pair pair = verdict.pairs().get(number - 1);
            curves.add(curve("base, pair " + number, pair.baseFork()));
            curves.add(curve("new, pair " + number, pair.newFork()));
        });
        curves.removeIf(curve -> curve.points().size() < 2);
        return Chart.lines(
                name + ": warm-up",
                Chart.Axis.linear("time that the fork has run [s]"),
                Chart.Axis.fitting(
                        requireNonNullElse(verdict.estimate().unit(), ""),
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
