package dev.tensormark.run;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The time for a whole case, and the warm-up of each fork if it is fixed.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public record Pace(Duration maxTime, @Nullable Duration warmUp) {}
