package dev.tensormark.result;

/** How one thing that was asked for ended: a case, a metric or a budget. Only a proof clears it. */
public sealed interface Outcome {
    enum Decided implements Outcome {
        CLEARED,
        FAILED
    }

    /** The constants differ only in what a user must give to let it pass. */
    enum NotChecked implements Outcome {
        /** It was measured, and its estimate is within the threshold, but its interval is not. */
        LOOKS_NO_SLOWER,
        /** It looks slower than its threshold, or there is no figure to trust. */
        SUSPECT,
        /** A budget that such results can never check, so that letting it pass would leave it guarding nothing for good. */
        UNCHECKABLE
    }
}
