package dev.tensormark.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * Which cases the user asks for.
 *
 * @param patterns keep the benchmarks that match any; none means all
 * @param params {@code NAME=V1,V2} each, replacing the values for that name
 * @param shard {@code I/N} for only that part of the cases
 */
@API(status = INTERNAL)
public record Selection(
        List<String> patterns,
        List<String> params,
        @Nullable String shard) {
    private static final int MAX_SHARDS = 10_000;

    public Selection {
        patterns = List.copyOf(patterns);
        params = List.copyOf(params);
        if (shard != null) {
            String[] parts = shard.split("/", -1);
            if (parts.length != 2) {
                throw new BadInputException("--shard needs I/N, as in --shard 1/4, not '" + shard + "'.");
            }
            int count = Values.wholeNumber("N in --shard I/N", parts[1], 1, MAX_SHARDS);
            shard = Values.wholeNumber("I in --shard I/N", parts[0], 1, count) + "/" + count;
        }
    }

    public boolean isEverything() {
        return patterns.isEmpty() && params.isEmpty() && shard == null;
    }

    public Map<String, List<String>> overrides() {
        Map<String, List<String>> overrides = new LinkedHashMap<>();
        for (String param : params) {
            Map.Entry<String, List<String>> parsed = assignment(param, "-p needs NAME=VALUE, as in -p batch=1,14");
            overrides
                    .computeIfAbsent(parsed.getKey(), name -> new ArrayList<>())
                    .addAll(parsed.getValue());
        }
        return overrides;
    }

    /** Reads {@code NAME=V1,V2}. Unlike JMH, keeps a shape such as {@code (63,257)} whole. */
    public static Map.Entry<String, List<String>> assignment(String text, String usage) {
        int start = text.indexOf('=') + 1;
        String name = text.substring(0, Math.max(0, start - 1)).strip();
        if (name.isEmpty()) {
            throw new BadInputException(usage + ", not '" + text + "'.");
        }
        List<String> values = new ArrayList<>();
        int depth = 0;
        for (int i = start; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '(' || c == '[') {
                depth++;
            } else if (c == ')' || c == ']') {
                depth = Math.max(0, depth - 1);
            } else if (c == ',' && depth == 0) {
                values.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        values.add(text.substring(start).strip());
        return Map.entry(name, values);
    }

    /** This shard's part of a list that every shard sees in the same order. */
    public <T> List<T> shareOf(List<T> all) {
        if (shard == null) {
            return all;
        }
        int index = Integer.parseInt(StringUtils.substringBefore(shard, '/'));
        int count = Integer.parseInt(StringUtils.substringAfter(shard, '/'));
        return IntStream.range(0, all.size())
                .filter(i -> i % count == index - 1)
                .mapToObj(all::get)
                .toList();
    }

    static Pattern pattern(String regex) {
        try {
            return Pattern.compile(regex.strip());
        } catch (PatternSyntaxException e) {
            throw new BadInputException("'" + regex + "' is not a regular expression: " + e.getDescription()
                    + ". A part of the name is enough, as in MaskInference.");
        }
    }
}
