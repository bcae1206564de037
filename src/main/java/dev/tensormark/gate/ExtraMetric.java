package dev.tensormark.gate;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Estimate;
import dev.tensormark.stats.Digits;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;

/** What the gate can judge besides a case's mean. More is worse in each. */
public enum ExtraMetric {
    ALLOCATION("B/op", 1.5, "", 1),
    P95("", 2, "", 1),
    P99("", 2, "", 1),
    MEMORY("MiB", 1.5, "maxResidentBytes", 1.0 / (1 << 20)),
    LOAD("ms", 3, "maxLoadSeconds", 1e3);

    /** The size of the smallest object. Fewer bytes for each call come from JMH, or from a rare allocation. */
    private static final double LEAST_BYTES = 16;

    private final String unit;
    private final double large;
    private final String fact;
    private final double scale;

    ExtraMetric(String unit, double large, String fact, double scale) {
        this.unit = unit;
        this.large = large;
        this.fact = fact;
        this.scale = scale;
    }

    /** Such as 99 for p99; 0 if the metric is no percentile. */
    public int percent() {
        return this == P95 ? 95 : this == P99 ? 99 : 0;
    }

    public boolean isATail() {
        return percent() > 0;
    }

    /** Whether a fixture reports it, as it does memory and load time. */
    public boolean isAFact() {
        return !fact.isEmpty();
    }

    /** Its value in its unit, if it is among what a fixture found. */
    public OptionalDouble in(Map<String, Object> facts) {
        return facts.get(fact) instanceof Number value && value.doubleValue() > 0
                ? OptionalDouble.of(scale * value.doubleValue())
                : OptionalDouble.empty();
    }

    /** At least one, so that a call that allocates nothing still has a ratio. */
    public static double bytes(double measured) {
        return Math.max(1, measured);
    }

    /** A change of under one byte a call is none, whatever its ratio. */
    public double threshold(double asked, double base) {
        return this == ALLOCATION ? Math.max(asked, 1 / base) : asked;
    }

    /** The name of its verdict. */
    public CaseId of(CaseId id) {
        return new CaseId(id.benchmark() + ":" + this, id.mode(), id.threads(), id.params());
    }

    /** Values and their ratio, with no interval yet. A percentile has the unit of the case's score. */
    public Estimate estimate(double base, double next, String scoreUnit) {
        return new Estimate(next / base, null, null, base, next, unit.isEmpty() ? scoreUnit : unit, null);
    }

    /** A note on a change that was not judged, if it is too large to be noise. */
    public Optional<String> remark(double base, double next, String scoreUnit) {
        boolean isLarge = Math.max(next / base, base / next) >= large
                && (this != ALLOCATION || Math.abs(next - base) >= LEAST_BYTES - 1);
        return !isLarge
                ? Optional.empty()
                : Optional.of("Its " + this + " went from " + brief(base) + " to " + brief(next) + " "
                        + (unit.isEmpty() ? scoreUnit : unit) + ". That was not judged; --metric " + this
                        + " does so.");
    }

    /** The metrics that were asked for and that no case has. */
    static List<SuiteReason> unused(Set<ExtraMetric> asked, List<CaseVerdict> cases) {
        return asked.stream()
                .sorted()
                .filter(metric -> cases.stream()
                        .noneMatch(verdict -> verdict.id().benchmark().endsWith(":" + metric)))
                .<SuiteReason>map(SuiteReason.NoCaseHasMetric::new)
                .toList();
    }

    private String brief(double value) {
        return this == ALLOCATION && value <= 1 ? "about 0" : Digits.plain(value, 4);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
