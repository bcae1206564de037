package dev.tensormark.report;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.stats.Times;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.apache.commons.lang3.StringUtils;
import org.apiguardian.api.API;

/** The fastest setting of each workload. Only cases that do the same work compete, unless the question says otherwise. */
@API(status = INTERNAL)
public final class Fastest {
    private Fastest() {}

    /**
     * Cases that compete, and the question that the fastest answers.
     *
     * @param cost in seconds
     */
    public record Contest(String question, List<MeasuredCase> cases, ToDoubleFunction<MeasuredCase> cost) {
        MeasuredCase winner() {
            return Collections.min(cases, Comparator.comparingDouble(cost));
        }
    }

    /** Nothing says which of another suite's cases do the same work. */
    static List<Contest> others(List<MeasuredCase> cases) {
        return among(
                cases,
                row -> List.of(
                        row.source(),
                        row.id().className(),
                        row.id().mode(),
                        row.id().threads()),
                row -> StringUtils.substringBefore(row.id().shortName(), '.') + ", "
                        + Cases.mode(row.id())
                        + ": an operation, whatever its work",
                MeasuredCase::secondsPerCall);
    }

    static Table table(List<Contest> contests, boolean severalSources) {
        return new TableBuilder<>("Fastest settings", contests)
                .text("Source", contest -> severalSources ? contest.winner().source() : "")
                .text("Least mean time for", Contest::question)
                .text("Setting", Fastest::setting)
                .rightAligned("Time", contest -> Times.format(contest.cost.applyAsDouble(contest.winner()), 3))
                .text("Next best", Fastest::lead)
                .noteIfAny(
                        contest -> contest.cases.size() > 1,
                        "These are separate measurements, so a lead may be the machine's drift. ab --vary settles it.")
                .build();
    }

    /** One contest for each group of cases that do the same work. */
    public static List<Contest> among(
            List<MeasuredCase> cases,
            Function<MeasuredCase, Object> sameWork,
            Function<MeasuredCase, String> question,
            ToDoubleFunction<MeasuredCase> cost) {
        List<MeasuredCase> known = cases.stream()
                .filter(row -> row.hasExactScore() && Double.isFinite(cost.applyAsDouble(row)))
                .toList();
        return Cases.grouped(known, sameWork).stream()
                .map(rows -> new Contest(question.apply(rows.get(0)), rows, cost))
                .toList();
    }

    private static String setting(Contest contest) {
        return contest.cases.size() == 1
                ? "the only one measured"
                : Cases.names(contest.cases).apply(contest.winner());
    }

    private static String lead(Contest contest) {
        if (contest.cases.size() == 1) {
            return "";
        }
        List<MeasuredCase> ranked = contest.cases.stream()
                .sorted(Comparator.comparingDouble(contest.cost))
                .toList();
        double ratio = contest.cost.applyAsDouble(ranked.get(1)) / contest.cost.applyAsDouble(ranked.get(0));
        DoubleSummaryStatistics best =
                ranked.get(0).forks().stream().mapToDouble(contest.cost).summaryStatistics();
        DoubleSummaryStatistics next =
                ranked.get(1).forks().stream().mapToDouble(contest.cost).summaryStatistics();
        String lead = String.format(Locale.ROOT, "%.2f times as long", ratio);
        if (best.getCount() < 2 || next.getCount() < 2) {
            return lead + (best.getCount() == 1 || next.getCount() == 1 ? "; from a single fork" : "");
        }
        return lead + (best.getMax() >= next.getMin() ? "; their forks overlap" : "");
    }
}
