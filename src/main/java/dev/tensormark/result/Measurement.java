package dev.tensormark.result;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What JMH measured for one case.
 *
 * @param secondary what profilers and counters added, by name
 * @param calls the times of single calls in the primary unit, from all forks; null unless JMH sampled them
 */
public record Measurement(
        CaseId id,
        Metric primary,
        Map<String, Metric> secondary,
        @Nullable Histogram calls) {
    public Measurement {
        secondary = Collections.unmodifiableMap(new TreeMap<>(secondary));
    }
}
