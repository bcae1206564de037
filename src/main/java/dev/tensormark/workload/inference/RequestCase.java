package dev.tensormark.workload.inference;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Quantities;
import dev.tensormark.common.Values;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/**
 * How many requests a shared model gets, and how soon it must answer.
 *
 * @param rate requests a second
 * @param paced for how long they are sent; 0 for not at all
 */
public record RequestCase(int streams, double rate, Duration budget, Duration paced) implements ServerCase {
    public static final double MAX_RATE = 1_000_000;
    private static final int MAX_REQUESTS = 10_000_000;

    public static RequestCase parse(Map<String, String> params) {
        RequestCase parsed = new RequestCase(
                ServerCase.streams(params),
                rate("rate", params.getOrDefault("rate", "10")),
                Duration.ofNanos(Math.round(
                        1e6 * Values.number("budgetMillis", params.getOrDefault("budgetMillis", "100"), 0, 3_600_000))),
                Duration.ofMillis(Values.wholeNumber(
                        "pacedMillis", params.getOrDefault("pacedMillis", "0"), 0, Integer.MAX_VALUE)));
        parsed.requests();
        return parsed;
    }

    public static double rate(String name, String text) {
        return Values.number(name, text, 0.01, MAX_RATE);
    }

    /** Enough for the paced time. */
    public int requests() {
        double requests = Math.ceil(rate * paced.toMillis() / 1e3);
        if (requests > MAX_REQUESTS) {
            throw new BadInputException(
                    "The load test would be over the limit of 10 million requests. Make it shorter.");
        }
        return (int) requests;
    }

    @Override
    public Map<String, String> addedTo(Map<String, String> inference) {
        Map<String, String> params = new TreeMap<>(inference);
        params.put("streams", String.valueOf(streams));
        params.put("rate", Values.plain(rate));
        params.put("budgetMillis", Quantities.inMillis(budget));
        params.put("pacedMillis", String.valueOf(paced.toMillis()));
        return params;
    }
}
