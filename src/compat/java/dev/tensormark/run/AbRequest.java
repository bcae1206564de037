package dev.tensormark.run;

import org.jspecify.annotations.Nullable;

/**
 * What the user asks {@code ab} to compare.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public record AbRequest(
        Selection selection,
        @Nullable String profile,
        @Nullable String vary,
        double threshold,
        Pace pace) {
    dev.tensormark.lockstep.AbRequest moved() {
        return new dev.tensormark.lockstep.AbRequest(
                selection.moved(),
                profile,
                vary,
                threshold,
                new dev.tensormark.lockstep.Pace(pace.maxTime(), pace.warmUp()));
    }
}
