package dev.tensormark.common.facts;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Quantities;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * How far a model's outputs may be from the reference's. Each part is null if it sets no limit.
 *
 * @param share the most that any part of an output may move, against its own scale
 * @param amount the largest difference
 * @param decibels the least ratio of signal to noise of any output
 * @param score the least score
 */
public record AccuracyLimit(
        @Nullable Double share,
        @Nullable Double amount,
        @Nullable Double decibels,
        @Nullable Double score) {
    public static final AccuracyLimit NONE = new AccuracyLimit(null, null, null, null);

    /** The usual share in f32. Rounding stays far below it; a wrong answer does not. */
    public static final double ROUNDING = 1e-3;

    /** The usual share at a reduced precision. */
    private static final double REDUCED = 5e-2;

    private static final Pattern DECIBELS = Pattern.compile("(?i)\\s*(\\d{1,3}(?:\\.\\d+)?)\\s*db\\s*");

    public static AccuracyLimit ofShare(double share) {
        return new AccuracyLimit(share, null, null, null);
    }

    /** Reads {@code 1%} or {@code 20dB}. */
    public static AccuracyLimit parse(String name, String text) {
        Matcher ratio = DECIBELS.matcher(text);
        if (!ratio.matches() && !text.contains("%")) {
            throw new BadInputException(name
                    + " must be a percentage such as 1%, or a signal-to-noise ratio such as 20dB, not '" + text + "'.");
        }
        return ratio.matches()
                ? new AccuracyLimit(null, null, Double.valueOf(ratio.group(1)), null)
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
        AccuracyLimit own = withScore(scored ? score : null);
        return own.equals(NONE) ? ofShare(usualShare) : own;
    }

    public boolean hasATolerance() {
        return !withScore(null).equals(NONE);
    }

    public AccuracyLimit withScore(@Nullable Double least) {
        return new AccuracyLimit(share, amount, decibels, least);
    }

    /** Rules on each output of a case with these facts. One that no limit covers is held to the usual share for its precision. */
    public List<OutputRuling> judge(Map<String, Object> stored) {
        return judge(stored, usualShare(InferenceFacts.of(stored).precision()));
    }

    /** For outputs whose facts are not stored yet. */
    public List<OutputRuling> judge(List<OutputFacts> outputs, String precision) {
        return new OutputJudge(this, usualShare(precision), "").ruleOn(outputs);
    }

    public static double usualShare(@Nullable String precision) {
        return "f32".equals(precision) ? ROUNDING : REDUCED;
    }

    public List<OutputRuling> judge(Map<String, Object> stored, double usualShare) {
        return new OutputJudge(this, usualShare, AccuracyFacts.basis(stored)).ruleOn(OutputFacts.toJudge(stored));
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

    static String plain(double value, int digits) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(digits))
                .stripTrailingZeros()
                .toPlainString();
    }
}
