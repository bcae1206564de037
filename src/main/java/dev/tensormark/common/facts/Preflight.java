package dev.tensormark.common.facts;

import dev.tensormark.common.BadInputException;
import java.util.Map;
import java.util.Set;

/**
 * Checks a workload's parameters before any fork starts. A benchmark names its preflight with {@link CheckedBy}. The same
 * class can also implement {@link Availability}, {@link Dependencies}, {@link ForkNeeds} and {@link AnswerContrast}.
 */
public interface Preflight {
    /**
     * Replaces the values that nobody chose where they do not suit the user's files. It comes before {@link #normalize}.
     *
     * @param chosen the names that the user set; the other values are defaults, or those of a built-in profile
     * @throws BadInputException if a value is wrong
     */
    default Map<String, String> fit(Map<String, String> params, Set<String> chosen) {
        return params;
    }

    /**
     * The usual spelling of each value, so that two spellings make one case. Does not depend on the devices present.
     *
     * @throws BadInputException if a value is wrong
     */
    Map<String, String> normalize(Map<String, String> params);

    /** As {@link #normalize}, for values that go to a fork as they are, and so must stand for just one case. */
    default Map<String, String> checkSingle(Map<String, String> params) {
        return normalize(params);
    }
}
