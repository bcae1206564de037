package dev.tensormark.workload.meter;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Values;
import java.util.Map;

/** The parameters of one meter case, read and checked. A benchmark method has only those that it uses. */
record MeterCase(int window, int keys, MeterLibrary library) {
    private static final int MAX_KEYS = 10_000;
    private static final long MAX_VALUES_IN_A_BUFFER = 10_000_000;

    static MeterCase parse(Map<String, String> params) {
        MeterCase parsed = new MeterCase(
                Values.wholeNumber("window", params.getOrDefault("window", "1"), 1, AverageMeter.MAX_WINDOW),
                Values.wholeNumber("keys", params.getOrDefault("keys", "1"), 1, MAX_KEYS),
                Values.choice("library", params.getOrDefault("library", "tensormark"), MeterLibrary.class));
        if ((long) parsed.window * parsed.keys > MAX_VALUES_IN_A_BUFFER) {
            throw new BadInputException("window times keys must be at most " + MAX_VALUES_IN_A_BUFFER + ".");
        }
        return parsed;
    }

    Map<String, String> toParams() {
        return Map.of("window", String.valueOf(window), "keys", String.valueOf(keys), "library", library.toString());
    }
}
