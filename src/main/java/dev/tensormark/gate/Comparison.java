package dev.tensormark.gate;

import static java.util.Objects.requireNonNull;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.RunRecord;
import dev.tensormark.stats.Interval;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One case's time over that of a rival that it took turns with.
 *
 * @param low with {@code high}, a 95% interval; null after a single round
 */
public record Comparison(
        CaseId id,
        CaseId against,
        double ratio,
        @Nullable Double low,
        @Nullable Double high,
        int rounds) {
    private static final String INTERVAL = "95% interval: ";

    /** Every measured rival against the first of its group. */
    public static List<Comparison> allIn(RunRecord run) {
        List<CaseRecord> measured = run.withStatus(CaseRecord.Status.OK);
        return measured.stream()
                .flatMap(one -> firstRival(one, measured).flatMap(first -> of(one, first)).stream())
                .toList();
    }

    /** It may be the case itself. */
    public static Optional<CaseRecord> firstRival(CaseRecord one, List<CaseRecord> measured) {
        return one.rival() == null
                ? Optional.empty()
                : measured.stream().filter(one::isRivalOf).findFirst();
    }

    /** Empty unless they are two cases of one run that took turns. */
    public static Optional<Comparison> of(CaseRecord one, CaseRecord other) {
        return of(one, other, Interval::ofLogRatios);
    }

    static Optional<Comparison> of(CaseRecord one, CaseRecord other, Function<double[], Interval> intervalOf) {
        if (!one.isRivalOf(other) || one.id().equals(other.id())) {
            return Optional.empty();
        }
        List<Double> own = requireNonNull(one.rival()).costs();
        List<Double> others = requireNonNull(other.rival()).costs();
        double[] logs = IntStream.range(0, Math.min(own.size(), others.size()))
                .mapToDouble(i -> Math.log(own.get(i) / others.get(i)))
                .filter(Double::isFinite)
                .toArray();
        if (logs.length < 2) {
            return DoubleStream.of(logs)
                    .mapToObj(log -> new Comparison(one.id(), other.id(), Math.exp(log), null, null, 1))
                    .findFirst();
        }
        Interval interval = intervalOf.apply(logs);
        return Optional.of(
                new Comparison(one.id(), other.id(), interval.ratio(), interval.low(), interval.high(), logs.length));
    }

    /** For a time that is counted in other units on the two sides, such as for each camera. */
    public Comparison times(double factor) {
        return new Comparison(
                id,
                against,
                ratio * factor,
                low == null ? null : low * factor,
                high == null ? null : high * factor,
                rounds);
    }

    public boolean isTrimmed() {
        return Interval.trimmedAtEachEnd(rounds) > 0;
    }

    /** Such as {@code 1.03 (0.98 to 1.08)}. */
    public String asRatio() {
        return show(Comparison::factor, "", "");
    }

    /** Such as {@code +0.3% (-0.4% to +1.0%)}. */
    public String asOverhead() {
        return show(Comparison::overhead, "", "");
    }

    /** Such as {@code 1.03 times as long (95% interval: 0.98 to 1.08)}. */
    public String asRatioInWords() {
        return show(Comparison::factor, " times as long", INTERVAL);
    }

    /** Such as {@code +0.3% (95% interval: -0.4% to +1.0%)}. */
    public String asOverheadInWords() {
        return show(Comparison::overhead, "", INTERVAL);
    }

    private static String factor(double value) {
        return String.format(Locale.ROOT, value < 0.1 ? "%.2g" : value < 10 ? "%.2f" : "%.1f", value);
    }

    private static String overhead(double value) {
        return String.format(Locale.ROOT, "%+.1f%%", 100 * (value - 1));
    }

    private String show(DoubleFunction<String> number, String unit, String label) {
        return number.apply(ratio)
                + unit
                + (low == null || high == null
                        ? " (no interval)"
                        : " (" + label + number.apply(low) + " to " + number.apply(high) + ")");
    }
}
