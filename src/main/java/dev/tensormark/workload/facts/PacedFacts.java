package dev.tensormark.workload.facts;

import static java.util.stream.Collectors.joining;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apiguardian.api.API;

/** The waits of each period, as one text, since a fact is text or a number. */
@API(status = INTERNAL)
public record PacedFacts(String waits) {
    /** Only a fork with this system property publishes them. */
    public static final String PROPERTY = "tensormark.publishWaits";

    /** How many seconds the last and the average camera waited in one period. */
    public record Wait(double last, double mean) {}

    public static PacedFacts of(Stream<Wait> periods) {
        return new PacedFacts(periods.map(wait -> wait.last + "/" + wait.mean).collect(joining(" ")));
    }

    public Stream<Wait> periods() {
        return Stream.of(StringUtils.split(waits))
                .map(wait -> new Wait(
                        Double.parseDouble(StringUtils.substringBefore(wait, '/')),
                        Double.parseDouble(StringUtils.substringAfter(wait, '/'))));
    }
}
