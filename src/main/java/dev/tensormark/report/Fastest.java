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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The fastest setting of each workload. Only cases that do the same work compete, unless the question says otherwise. */
public final class Fastest {
    private static final Pattern SELF_EXPLANATORY =
            Pattern.compile("\\b(?:engine|precision|library|format)=(\\S+)(?: \\(auto\\))?");

    private Fastest() {}

    /**
     * Cases that compete.
     *
     * @param question what is timed, as the subject of a sentence, such as {@code An epoch of mnist}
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

        /** Without the names of the parameters whose values speak for themselves, which then come first. */
        String shortName(int place) {
            Matcher named = SELF_EXPLANATORY.matcher(name(place));
            String values = named.results().map(found -> found.group(1)).collect(joining(" "));
            return StringUtils.normalizeSpace(values + " " + named.replaceAll(""));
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
                row -> "An operation of " + StringUtils.substringBefore(row.id().shortName(), '.') + " ("
                        + Cases.mode(row.id()) + "), whatever its work",
                MeasuredCase::secondsPerCall);
    }

    static Table table(List<Contest> contests, boolean severalSources) {
        return new TableBuilder<>("Fastest settings", contests)
                .text("Source", contest -> severalSources ? contest.ranked(0).source() : "")
                .text("What was timed", Contest::question)
                .text("Fastest", contest -> contest.name(0))
                .rightAligned("Mean", Fastest::mean)
                .rightAligned("p50", contest -> percentile(contest, 50))
                .rightAligned("p95", contest -> percentile(contest, 95))
                .text("Runner-up", contest -> contest.name(1))
                .rightAligned("Times as long", Fastest::ratio)
                .text("The lead is", Fastest::finding)
                .noteIfAny(contest -> percentile(contest, 95).endsWith("*"), "* Too few calls to rely on.")
                .noteIfAny(
                        contest -> contest.lead().isPresent(),
                        "A lead is clear if the 95% confidence interval of the runner-up's ratio, in brackets, lies above 1.")
                .noteIfAny(
                        contest -> contest.lead().filter(Comparison::isTrimmed).isPresent(), TimingColumns.TRIMMED)
                .noteIfAny(
                        contest -> contest.cases.size() > 1 && contest.lead().isEmpty(),
                        "Settings that were not timed in alternation can differ through the machine's drift alone. run --compare or ab --vary settles it.")
                .build();
    }

    /** The same for a terminal, with no percentiles. */
    static Table briefTable(List<Contest> contests) {
        return new TableBuilder<>("Mean times, each with its fastest setting and the runner-up", contests)
                .text("What was timed", Contest::question)
                .rightAligned("Mean", Fastest::mean)
                .text("Fastest", contest -> contest.shortName(0))
                .text("Runner-up", contest -> contest.shortName(1))
                .rightAligned("Times as long", Fastest::ratio)
                .noteIfAny(
                        contest -> contest.lead().isPresent(),
                        "Times as long: the runner-up against the fastest, with its 95% interval. If that includes 1, it may be noise.")
                .build();
    }

    /** The fastest of two or more settings, and how the runner-up compares with it. */
    public static String sentence(Contest contest) {
        String next = contest.lead()
                .map(lead -> lead.asRatioInWords() + (isClear(lead) ? "" : ", which may be noise"))
                .orElseGet(() -> Times.format(contest.cost.applyAsDouble(contest.ranked(1)), 3)
                        + ", but was timed separately, so the gap may be noise");
        return contest.question + " is fastest with " + contest.shortName(0) + ": " + mean(contest)
                + " on average. The runner-up, " + contest.shortName(1) + ", takes " + next + ".";
    }

    private static String mean(Contest contest) {
        return Times.format(contest.cost.applyAsDouble(contest.ranked(0)), 3);
    }

    private static String finding(Contest contest) {
        return contest.cases.size() == 1
                ? ""
                : contest.lead()
                        .map(lead -> isClear(lead) ? "clear" : "within the noise")
                        .orElse("not tested");
    }

    private static boolean isClear(Comparison lead) {
        return lead.low() != null && lead.low() > 1;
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
