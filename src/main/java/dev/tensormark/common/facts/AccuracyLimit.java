package dev.tensormark.common.facts;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Quantities;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * How far a model's outputs may be from the reference's. Each part is null if it sets no limit.
 *
 * @param share the most that an output may move, against its largest value
 * @param decibels the least ratio of signal to noise of any output
 * @param score the least score
 */
public record AccuracyLimit(
        @Nullable Double share,
        @Nullable Double decibels,
        @Nullable Double score) {
    public static final AccuracyLimit NONE = new AccuracyLimit(null, null, null);

    private static final Pattern DECIBELS = Pattern.compile("(?i)\\s*(\\d{1,3}(?:\\.\\d+)?)\\s*db\\s*");

    public static AccuracyLimit ofShare(double share) {
        return new AccuracyLimit(share, null, null);
    }

    /** Reads {@code 1%} or {@code 20dB}. */
    public static AccuracyLimit parse(String name, String text) {
        Matcher ratio = DECIBELS.matcher(text);
        if (!ratio.matches() && !text.contains("%")) {
            throw new BadInputException(name
                    + " must be a percentage such as 1%, or a signal-to-noise ratio such as 20dB, not '" + text + "'.");
        }
        return ratio.matches()
                ? new AccuracyLimit(null, Double.valueOf(ratio.group(1)), null)
                : ofShare(Quantities.threshold(name, text));
    }

    /** Reads {@code 0.97} or {@code 97%}. */
    public static double parseScore(String name, String text) {
        double score =
                text.contains("%") ? Quantities.threshold(name, text) : NumberUtils.toDouble(text.strip(), Double.NaN);
        if (!Double.isFinite(score)) {
            throw new BadInputException(name + " must be a number such as 0.97 or 97%, not '" + text + "'.");
        }
        return score;
    }

    /** For one case. A score takes the place of the usual share, but not of a tolerance that was given. */
    public AccuracyLimit forACase(boolean scored, double usualShare) {
        AccuracyLimit own = new AccuracyLimit(share, decibels, scored ? score : null);
        return own.equals(NONE) ? ofShare(usualShare) : own;
    }

    /** What is wrong with the output of a case with these facts, worded to follow "Its output". */
    public Optional<String> objection(Map<String, Object> stored) {
        InferenceFacts facts = InferenceFacts.of(stored);
        String basis = " on " + AccuracyFacts.basis(stored);
        if (facts.output() == OutputFinding.NAN) {
            return Optional.of("holds NaN" + basis + ".");
        }
        if (score != null && (facts.minScore() == null || facts.minScore() < score)) {
            return Optional.of(
                    facts.minScore() == null
                            ? "could not be scored against a reference."
                            : "scores " + plain(facts.minScore(), 4) + basis + ", which is under --min-score.");
        }
        if ((share != null && facts.maxRelativeDeviation() == null) || (decibels != null && facts.minSnrDb() == null)) {
            return Optional.of("cannot be held against a reference, or has another size than that.");
        }
        if (share != null && requireNonNull(facts.maxRelativeDeviation()) > share) {
            return Optional.of("is off by " + plain(100 * facts.maxRelativeDeviation(), 2) + "% of its largest value"
                    + basis + ", which is over --tolerance.");
        }
        return decibels != null && requireNonNull(facts.minSnrDb()) < decibels
                ? Optional.of("has a signal-to-noise ratio of " + plain(facts.minSnrDb(), 3) + " dB" + basis
                        + ", which is under --tolerance.")
                : Optional.empty();
    }

    /** As a profile's budgets. */
    public Map<String, String> toBudgets() {
        Map<String, String> budgets = new TreeMap<>();
        if (share != null || decibels != null) {
            budgets.put(
                    "deviation",
                    share != null ? plain(100 * share, 6) + "%" : plain(requireNonNull(decibels), 6) + "dB");
        }
        if (score != null) {
            budgets.put("score", plain(score, 15));
        }
        return budgets;
    }

    private static String plain(double value, int digits) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(digits))
                .stripTrailingZeros()
                .toPlainString();
    }
}
