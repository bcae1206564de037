package dev.tensormark.common.facts;

import java.time.Duration;
import java.util.Map;

/** For a {@link Preflight} whose forks need more time, memory or quiet than most. A run schedules them by it. */
public interface ForkNeeds {
    long USUAL_BYTES = 600L << 20;

    static ForkNeeds of(Preflight preflight) {
        return preflight instanceof ForkNeeds own ? own : new ForkNeeds() {};
    }

    /** A rough guess at how long a call takes on a small machine, where that is long. It only serves to estimate a run's time. */
    default double guessSecondsACall(Map<String, String> params) {
        return 0;
    }

    /** How long the fixture's set-up is known to take, beyond the usual. It only serves to estimate a run's time. */
    default Duration setUpTime(Map<String, String> params) {
        return Duration.ZERO;
    }

    /** A generous guess at a fork's memory. It only serves to say how many rivals can be alive together. */
    default long guessBytes(Map<String, String> params) {
        return USUAL_BYTES;
    }

    /** Whether the fixture reports how long its set-up took, so that rivals must not set up at the same time. */
    default boolean timesItsSetUp() {
        return false;
    }

    /** Whether the fixture of this single-shot case can itself take turns with other such values of the parameter. */
    default boolean sharesAFork(String parameter, Map<String, String> params) {
        return false;
    }
}
