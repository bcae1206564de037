package dev.tensormark.result;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.tensormark.common.Secrets;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the gate says about one case.
 *
 * @param reason a word for what led to the verdict, such as {@code only-in-the-base}; null if that is not recorded
 * @param threshold 0.05 for 5%
 * @param brokenBudgets one sentence for each; any fails the gate, whatever the verdict
 * @param secondary the secondary metrics that both sides have, which get no verdict
 * @param cold whether it is inconclusive because it was timed before it was warm
 * @param pairs what each pair of forks found, if the sides ran in lockstep
 */
public record CaseVerdict(
        @JsonUnwrapped CaseId id,
        Verdict verdict,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String reason,
        @JsonUnwrapped Estimate estimate,
        double threshold,
        List<String> notes,
        List<String> brokenBudgets,
        Map<String, Secondary> secondary,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Pair> pairs,
        @JsonUnwrapped Explanation explanation,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean cold) {
    public CaseVerdict {
        Stream.of(id, verdict, estimate).forEach(Objects::requireNonNull);
        notes = notes.stream().map(Secrets::inText).toList();
        brokenBudgets = List.copyOf(brokenBudgets);
        secondary = Collections.unmodifiableMap(new TreeMap<>(secondary));
        pairs = List.copyOf(requireNonNullElse(pairs, List.of()));
    }

    /** With no recorded reason. */
    public CaseVerdict(
            CaseId id,
            Verdict verdict,
            Estimate estimate,
            double threshold,
            List<String> notes,
            List<String> brokenBudgets,
            Map<String, Secondary> secondary,
            List<Pair> pairs,
            Explanation explanation,
            boolean cold) {
        this(id, verdict, null, estimate, threshold, notes, brokenBudgets, secondary, pairs, explanation, cold);
    }

    public static CaseVerdict of(CaseId id, Verdict verdict, Estimate estimate, double threshold, List<String> notes) {
        return new CaseVerdict(
                id, verdict, estimate, threshold, notes, List.of(), Map.of(), List.of(), Explanation.NONE, false);
    }

    public CaseVerdict named(CaseId other) {
        return new CaseVerdict(
                other, verdict, reason, estimate, threshold, notes, brokenBudgets, secondary, pairs, explanation, cold);
    }

    public Outcome outcome() {
        if (!brokenBudgets.isEmpty()) {
            return Outcome.Decided.FAILED;
        }
        return switch (verdict) {
            case UNCHANGED, IMPROVED, ACCEPTED, ADDED -> Outcome.Decided.CLEARED;
            case REGRESSED, MISSING -> Outcome.Decided.FAILED;
            case INCONCLUSIVE ->
                !cold && estimate.ratio != null && estimate.ratio <= 1 + threshold
                        ? Outcome.NotChecked.LOOKS_NO_SLOWER
                        : Outcome.NotChecked.SUSPECT;
        };
    }

    public boolean fails() {
        return outcome() == Outcome.Decided.FAILED;
    }

    /** Worst first. */
    public enum Verdict {
        REGRESSED,
        MISSING,
        INCONCLUSIVE,
        ACCEPTED,
        IMPROVED,
        ADDED,
        UNCHANGED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * The numbers behind a verdict; each is null where it is not known.
     *
     * @param ratio the new cost over the base cost, so above 1 means slower in every mode
     * @param unit of both scores
     * @param basis what the interval was made from, such as {@code 7 pairs}
     */
    public record Estimate(
            @Nullable Double ratio,
            @Nullable Double low,
            @Nullable Double high,
            @Nullable Double baseScore,
            @Nullable Double newScore,
            @Nullable String unit,
            @Nullable String basis) {

        public static final Estimate NONE = new Estimate(null, null, null, null, null, null, null);

        /** Scores and their ratio, from costs in seconds, with no interval yet. */
        public static Estimate ofCosts(double base, double next, String unit) {
            ScoreUnit scale = ScoreUnit.parse(unit).orElseThrow();
            return new Estimate(
                    next / base, null, null, tidy(scale.fromCost(base)), tidy(scale.fromCost(next)), unit, null);
        }

        /** Drops the last bits, which the way through seconds has disturbed. */
        private static double tidy(double score) {
            return BigDecimal.valueOf(score).round(new MathContext(13)).doubleValue();
        }

        public Estimate within(double middle, double from, double to, String madeFrom) {
            // JSON has no infinity, which two very unlike forks can give.
            return new Estimate(middle, from, Math.min(to, Double.MAX_VALUE), baseScore, newScore, unit, madeFrom);
        }
    }

    public record Secondary(double baseScore, double newScore, String unit) {}

    /** One fork of each side that ran together. */
    public record Pair(double ratio, Fork baseFork, Fork newFork) {
        public Pair {
            Stream.of(baseFork, newFork).forEach(Objects::requireNonNull);
        }
    }

    /**
     * One side of a pair. Scores are in the case's unit.
     *
     * @param seconds how long it was timed
     * @param warmUpScores the typical score in each of some equal spans of its warm-up
     */
    public record Fork(double score, double seconds, double warmUpSeconds, List<Double> warmUpScores) {
        public Fork {
            warmUpScores = List.copyOf(warmUpScores);
        }
    }
}
