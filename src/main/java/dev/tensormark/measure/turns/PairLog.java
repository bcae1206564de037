package dev.tensormark.measure.turns;

import dev.tensormark.result.Load;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Everything that was measured of one pair of forks.
 *
 * @param took on the clock, from the start of the forks to their end
 * @param load what else the machine did while the pair was timed; null if that was too short to tell
 */
public record PairLog(
        ForkLog base, ForkLog next, Duration took, @Nullable Load load) {}
