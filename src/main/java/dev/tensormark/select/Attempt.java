package dev.tensormark.select;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How tracing a case ended.
 *
 * @param trace null if the JVM did not tell what ran
 * @param failure empty if there was none
 * @param isWorthAnotherTry whether it threw or died, which an earlier case or one beside it can have caused
 * @param madeFiles those that it looked at in the side's copy, and that some case made there
 */
record Attempt(@Nullable Trace trace, String failure, boolean isWorthAnotherTry, List<Path> madeFiles) {
    static final Attempt CALLED_OFF = new Attempt(
            null,
            "The total time ran out first. Finished traces are kept, so the next run gets further.",
            false,
            List.of());

    boolean isBroken() {
        return trace != null && trace.broken();
    }

    Attempt asBroken() {
        return new Attempt(trace == null ? null : trace.asBroken(), failure, false, madeFiles);
    }
}
