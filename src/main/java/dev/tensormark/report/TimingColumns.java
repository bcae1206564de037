package dev.tensormark.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tensormark.gate.Comparison;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.Measurement;
import dev.tensormark.stats.Percentiles;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** The columns of measured numbers that tables share. */
public final class TimingColumns {
    static final String TRIMMED =
            "A ratio from ten or more rounds leaves out their highest and lowest fifth, so it can differ from the ratio of the means.";

    private TimingColumns() {}

    /** Only sampled cases fill these: an iteration's score is a mean over many calls, not a call's time. */
    public static void addPercentiles(TableBuilder<MeasuredCase> table) {
        boolean batched =
                table.rows().stream().anyMatch(row -> row.measurement().cameras() > 1);
        table.details(more -> more.rightAligned(
                "Samples", row -> row.latency() == null ? null : row.latency().samples()));
        for (int percent : Latency.PERCENTS) {
            table.number(
                    "p" + percent,
                    row -> row.latency() == null ? null : row.latency().at(percent),
                    row -> tooFew(row, percent));
        }
        for (int percent : MeasuredCase.PER_CAMERA_PERCENTS) {
            table.details(more -> more.number(
                    "p" + percent + "/camera",
                    row -> row.measurement().cameras() == 1 && !batched ? null : row.perCamera(percent),
                    row -> tooFew(row, percent)));
        }
        table.noteIfAny(
                row -> row.latency() != null && !row.latency().tooFew().isEmpty(),
                "* Too few calls to rely on: "
                        + Latency.PERCENTS.stream()
                                .map(percent -> "p" + percent + " needs " + Percentiles.samplesNeeded(percent))
                                .collect(joining(", "))
                        + ". run --time measures for longer.");
        table.noteIfAny(
                MeasuredCase::isThinned,
                "JMH keeps only some of the calls that take under 50 us, which overstates their p95 and p99.");
    }

    public static void addPerCamera(TableBuilder<MeasuredCase> table) {
        for (int percent : MeasuredCase.PER_CAMERA_PERCENTS) {
            table.number("p" + percent, row -> row.perCamera(percent), row -> tooFew(row, percent));
        }
    }

    /** The spread of forks stands in for JMH's error, which treats iterations as independent and so understates noise. */
    public static void addScore(TableBuilder<MeasuredCase> table, String header) {
        table.rightAligned("Calls in an op", TimingColumns::batchSize)
                .score(header, MeasuredCase::primary)
                .details(more -> more.rightAligned("Forks", row -> count(forks(row)))
                        .number("Lowest fork", row -> forks(row).size() < 2 ? null : Collections.min(forks(row)))
                        .number("Highest fork", row -> forks(row).size() < 2 ? null : Collections.max(forks(row))));
    }

    public static void addSpread(TableBuilder<MeasuredCase> table) {
        table.details(
                more -> more.rightAligned("Spread", TimingColumns::spread)
                        .noteIfAny(
                                row -> !spread(row).isEmpty(),
                                "Spread: how much slower the slowest fork was than the fastest. A gap between rows of about that size may be noise."));
    }

    /** The rows must have been put in order with {@link Cases#withRivalsTogether}. */
    public static void addRatio(TableBuilder<MeasuredCase> table) {
        addComparison(table, "Ratio", Comparison::asRatio);
    }

    /** The comparison with the first rival in the given words, and a mark on each case that met a busy machine. */
    public static void addComparison(
            TableBuilder<MeasuredCase> table, String header, Function<Comparison, String> words) {
        List<List<Object>> groups = table.rows().stream()
                .filter(row -> row.firstRival() != null)
                .map(TimingColumns::group)
                .distinct()
                .toList();
        table.details(more -> more.rightAligned(
                        "Group",
                        row -> groups.size() < 2 || row.firstRival() == null ? "" : groups.indexOf(group(row)) + 1))
                .rightAligned(
                        header,
                        row -> row.firstRival() == null
                                ? ""
                                : row.comparison().map(words).orElse("base"))
                .noteIfAny(
                        row -> row.firstRival() != null,
                        header + ": mean time compared with the base row above it, with its 95% confidence interval.")
                .noteIfAny(row -> row.comparison().filter(Comparison::isTrimmed).isPresent(), TRIMMED)
                .rightAligned("Busy", TimingColumns::busy)
                .noteIfAny(
                        row -> !busy(row).isEmpty(),
                        "Busy: the share of the machine that other processes and the hypervisor took meanwhile.");
    }

    private static List<Object> group(MeasuredCase row) {
        return List.of(row.source(), requireNonNull(row.firstRival()).id());
    }

    private static String busy(MeasuredCase row) {
        return row.load() != null && row.load().wasHigh()
                ? Math.round(100 * row.load().taken()) + "%"
                : "";
    }

    private static String spread(MeasuredCase row) {
        List<Double> forks = forks(row);
        return forks.size() < 2 ? "" : Math.round(100 * (Collections.max(forks) / Collections.min(forks) - 1)) + "%";
    }

    /** Empty for none. */
    public static String count(List<Double> scores) {
        return scores.isEmpty() ? "" : String.valueOf(scores.size());
    }

    public static String callers(CaseId id) {
        return id.threads() == CaseId.UNKNOWN_THREADS ? "" : String.valueOf(id.threads());
    }

    /** With JMH's -bs, a score is for that many calls together. */
    private static String batchSize(MeasuredCase row) {
        String size = row.measurement().conditions().getOrDefault(Measurement.BATCH_SIZE, "1");
        return size.equals("1") ? "" : size;
    }

    private static List<Double> forks(MeasuredCase row) {
        return row.primary().forkMeans();
    }

    private static boolean tooFew(MeasuredCase row, int percent) {
        return row.latency() != null && row.latency().hasTooFewFor(percent);
    }
}
