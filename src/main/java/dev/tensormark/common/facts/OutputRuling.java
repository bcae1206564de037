package dev.tensormark.common.facts;

/**
 * What an {@link AccuracyLimit} makes of one output.
 *
 * @param limit the bound that decided it; 0 if none did
 * @param basis what the comparison rests on, such as {@code generated input}
 */
public record OutputRuling(OutputFacts output, Ground ground, double limit, String basis) {
    public enum Ground {
        WITHIN_TOLERANCE,
        /** The file computes what the reference does, and graph optimization alone moves the reference about as far. */
        WITHIN_OWN_SPREAD,
        SCORES_ENOUGH,
        /** No tolerance covers it. The output's kind says what is wrong. */
        WRONG,
        OVER_SHARE,
        OVER_AMOUNT,
        UNDER_SNR,
        UNDER_SCORE,
        /** It differs by more than the usual share, and neither a tolerance nor a score judges it. */
        NOT_JUDGED,
        /** The output's kind says why. */
        NOT_COMPARED,
        NOT_SCORED,
        UNSEEN_TIE
    }

    public boolean isCleared() {
        return ground == Ground.WITHIN_TOLERANCE
                || ground == Ground.WITHIN_OWN_SPREAD
                || ground == Ground.SCORES_ENOUGH;
    }

    public boolean isFailed() {
        return switch (ground) {
            case WRONG, OVER_SHARE, OVER_AMOUNT, UNDER_SNR, UNDER_SCORE -> true;
            default -> false;
        };
    }

    /** Whether it is known to be off, with or without a limit of the user's that says so. */
    public boolean differs() {
        return isFailed() || ground == Ground.NOT_JUDGED;
    }
}
