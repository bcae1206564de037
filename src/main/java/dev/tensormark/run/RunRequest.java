package dev.tensormark.run;

import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks to have measured.
 *
 * @param patterns narrow the profile to the benchmarks that match any; none means all
 * @param params {@code NAME=V1,V2} each, replacing the profile's values for that name
 * @param shard {@code I/N} to run only that part of the cases
 * @param required engines and devices whose absence is a failure
 */
public record RunRequest(
        String profile,
        List<String> patterns,
        List<String> params,
        @Nullable String shard,
        List<String> required) {

    private static final int MAX_SHARDS = 10_000;

    public RunRequest {
        patterns = List.copyOf(patterns);
        params = List.copyOf(params);
        required = required.stream().map(Values::fold).distinct().toList();
    }

    Map<String, List<String>> overrides() {
        Map<String, List<String>> overrides = new LinkedHashMap<>();
        for (String param : params) {
            String[] nameAndValues = param.split("=", 2);
            if (nameAndValues.length < 2 || nameAndValues[0].isBlank()) {
                throw new BadInputException("-p needs NAME=VALUE, as in -p batch=1,14, not '" + param + "'.");
            }
            overrides
                    .computeIfAbsent(nameAndValues[0].strip(), name -> new ArrayList<>())
                    .addAll(splitOutsideBrackets(nameAndValues[1]));
        }
        return overrides;
    }

    /** This run's part of a list that every shard sees in the same order. */
    <T> List<T> shareOf(List<T> all) {
        if (shard == null) {
            return all;
        }
        String[] parts = shard.split("/", -1);
        if (parts.length != 2) {
            throw new BadInputException("--shard needs I/N, as in --shard 1/4, not '" + shard + "'.");
        }
        int count = Values.wholeNumber("N in --shard I/N", parts[1], 1, MAX_SHARDS);
        int index = Values.wholeNumber("I in --shard I/N", parts[0], 1, count);
        return IntStream.range(0, all.size())
                .filter(i -> i % count == index - 1)
                .mapToObj(all::get)
                .toList();
    }

    /** Unlike JMH, keeps a shape such as {@code (63,257)} whole. */
    private static List<String> splitOutsideBrackets(String text) {
        List<String> values = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '(' || c == '[') {
                depth++;
            } else if (c == ')' || c == ']') {
                depth = Math.max(0, depth - 1);
            } else if (c == ',' && depth == 0) {
                values.add(text.substring(start, i));
                start = i + 1;
            }
        }
        values.add(text.substring(start));
        return values;
    }
}
