package dev.tensormark.select;

import dev.tensormark.result.CaseId;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a comparison will do with one case.
 *
 * @param impact {@link Impact#NONE} if the cases were not chosen by the change
 * @param editedBenchmark why it is measured twice, if it is
 */
public record Outlook(
        CaseId id,
        Fate fate,
        Impact impact,
        Duration expected,
        @Nullable String editedBenchmark) {
    public enum Fate {
        /** A pass rests on its verdict. */
        NEEDED,
        /** It is timed if time remains. */
        IF_TIME_REMAINS,
        /** The new side lacks it. */
        MISSING
    }

    public Outlook ifTimeRemains() {
        return new Outlook(id, Fate.IF_TIME_REMAINS, impact, expected, editedBenchmark);
    }
}
