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
                Chart.Axis.linear("change from base to new [%]"),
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

    private static List<Chart> warmUp(String name, CaseVerdict verdict) {
        List<Chart.Series> curves = Stream.of(
                        curves("base", verdict, CaseVerdict.Pair::baseFork),
                        curves("new", verdict, CaseVerdict.Pair::newFork))
                .filter(side -> side.points().size() > verdict.pairs().size())
                .toList();
        return Chart.lines(
                name + ": warm-up",
                Chart.Axis.linear("time that the fork has run [s]"),
                Chart.Axis.fitting(
                        requireNonNullElse(verdict.estimate().unit(), ""),
                        curves.stream()
                                .flatMap(curve -> curve.points().stream())
                                .mapToDouble(Chart.Point::y)),
                curves,
                (verdict.cold()
                                ? "Not every fork was warm when it was timed."
                                : "All " + 2 * verdict.pairs().size()
                                        + " forks had their warm-up before they were timed.")
                        + " Each line is a fork, and its last point the score that was timed. Before that, the two sides may have shared the machine.");
    }

    private static Chart.Series curves(
            String name, CaseVerdict verdict, Function<CaseVerdict.Pair, CaseVerdict.Fork> side) {
        List<Chart.Point> points = new ArrayList<>();
        for (int pair = 0; pair < verdict.pairs().size(); pair++) {
            CaseVerdict.Fork fork = side.apply(verdict.pairs().get(pair));
            List<Double> scores = fork.warmUpScores();
            for (int i = 0; i <= scores.size(); i++) {
                boolean timed = i == scores.size();
                points.add(new Chart.Point(
                        timed
                                ? fork.warmUpSeconds() + fork.seconds() / 2
                                : fork.warmUpSeconds() * (i + 0.5) / scores.size(),
                        timed ? fork.score() : scores.get(i),
                        null,
                        null,
                        "pair " + (pair + 1),
                        i == 0));
            }
        }
        return new Chart.Series(name, points);
    }
}
