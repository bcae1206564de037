package dev.tensormark.report;

import static java.util.stream.Collectors.joining;

import dev.tensormark.gate.Comparison;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.stats.Times;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.apache.commons.lang3.StringUtils;

/** The fastest setting of each workload. Only cases that do the same work compete, unless the question says otherwise. */
public final class Fastest {
    private Fastest() {}

    /**
     * Cases that compete, and the question that the fastest answers.
     *
     * @param cost in seconds
     */
    public record Contest(String question, List<MeasuredCase> cases, ToDoubleFunction<MeasuredCase> cost) {
        public Contest {
            // Pooled means can disagree with the rounds' ratios, which are the better witness.
            List<MeasuredCase> order = new ArrayList<>(cases);
            order.sort(Comparator.comparingDouble(cost));
            if (order.size() > 1
                    && between(order.get(1), order.get(0), cost)
                            .filter(lead -> lead.ratio() < 1)
                            .isPresent()) {
                Collections.swap(order, 0, 1);
            }
            cases = List.copyOf(order);
        }

        MeasuredCase ranked(int place) {
            return cases.get(place);
        }

        String name(int place) {
            return cases.size() == 1 ? "" : Cases.names(cases).apply(ranked(place));
        }

        /** The runner-up against the best, if they took turns. */
        Optional<Comparison> lead() {
            return cases.size() == 1 ? Optional.empty() : between(ranked(1), ranked(0), cost);
        }

        double share(MeasuredCase row) {
            return cost.applyAsDouble(row) / row.secondsPerCall();
        }

        private static Optional<Comparison> between(
                MeasuredCase row, MeasuredCase other, ToDoubleFunction<MeasuredCase> cost) {
            return row.against(other)
                    .map(calls -> calls.times(cost.applyAsDouble(row)
                            / cost.applyAsDouble(other)
                            * other.secondsPerCall()
                            / row.secondsPerCall()));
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
                .text("Source", contest -> severalSources ? contest.ranked(0).source() : "")
                .text("Least mean time for", Contest::question)
                .text("Finding", Fastest::finding)
                .text("Setting", contest -> contest.name(0))
                .rightAligned("Mean", contest -> Times.format(contest.cost.applyAsDouble(contest.ranked(0)), 3))
                .rightAligned("p50", contest -> percentile(contest, 50))
                .rightAligned("p95", contest -> percentile(contest, 95))
                .text("Runner-up", contest -> contest.name(1))
                .rightAligned("Its ratio", Fastest::ratio)
                .noteIfAny(contest -> percentile(contest, 95).endsWith("*"), "* Too few samples to rely on.")
                .noteIfAny(
                        contest -> contest.lead().isPresent(),
                        "A setting wins only where the 95% interval of the runner-up's ratio excludes 1.")
                .noteIfAny(
                        contest -> contest.lead().filter(Comparison::isTrimmed).isPresent(), TimingColumns.TRIMMED)
                .noteIfAny(
                        contest -> contest.cases.size() > 1 && contest.lead().isEmpty(),
                        "Between settings that were measured apart, a lead may be the machine's drift. run --compare or ab --vary settles it.")
                .build();
    }

    /** In a line for a terminal. */
    static String sentence(Contest contest) {
        String percentiles = contest.ranked(0).latency() == null
                ? ""
                : Latency.PERCENTS.stream()
                        .map(percent -> ", p" + percent + " " + percentile(contest, percent))
                        .collect(joining());
        return contest.question + ": " + contest.name(0).replaceAll("\\b(engine|library|format|loop|precision)=", "")
                + ", " + Times.format(contest.cost.applyAsDouble(contest.ranked(0)), 3) + percentiles + " ("
                + finding(contest) + ")";
    }

    private static String finding(Contest contest) {
        Comparison lead = contest.lead().orElse(null);
        if (lead == null) {
            return contest.cases.size() == 1 ? "the only one measured" : "measured apart";
        }
        if (lead.low() == null || lead.high() == null) {
            return "one round cannot tell";
        }
        return lead.low() > 1
                ? "wins"
                : "level within " + (long) Math.ceil(100 * (Math.max(lead.high(), 1 / lead.low()) - 1)) + "%";
    }

    /** For the same share of a call as the mean is. */
    private static String percentile(Contest contest, int percent) {
        MeasuredCase best = contest.ranked(0);
        Latency latency = best.latency();
        return latency == null
                ? ""
                : Times.format(best.measurement().unit().toCost(latency.at(percent)) * contest.share(best), 3)
                        + (latency.hasTooFewFor(percent) ? " *" : "");
    }

    private static String ratio(Contest contest) {
        return contest.cases.size() == 1
                ? ""
                : contest.lead()
                        .map(Comparison::asRatio)
                        .orElseGet(() -> String.format(
                                Locale.ROOT,
                                "%.2f (no interval)",
                                contest.cost.applyAsDouble(contest.ranked(1))
                                        / contest.cost.applyAsDouble(contest.ranked(0))));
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
}
