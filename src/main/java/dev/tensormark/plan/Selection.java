package dev.tensormark.plan;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Which cases the user asks for.
 *
 * @param patterns keep the benchmarks that match any; none means all
 * @param params {@code NAME=V1,V2} each, replacing the values for that name; after {@code REGEX:} only where that matches
 * @param shard {@code I/N} for only that part of the cases
 * @param excludes leave out the benchmarks that match any
 */
public record Selection(
        List<String> patterns,
        List<String> params,
        @Nullable String shard,
        List<String> excludes) {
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

    public Selection(List<String> patterns, List<String> params, @Nullable String shard) {
        this(patterns, params, shard, List.of());
    }

    public List<Pattern> compiledPatterns() {
        return patterns.stream().map(Selection::pattern).toList();
    }

    /** Keeps the benchmarks that match a pattern and no exclusion. */
    Predicate<Listed> filter() {
        List<Pattern> kept = compiledPatterns();
        List<Pattern> dropped = excludes.stream().map(Selection::pattern).toList();
        return benchmark -> (kept.isEmpty() || kept.stream().anyMatch(benchmark::matches))
                && dropped.stream().noneMatch(benchmark::matches);
    }

    public boolean isEverything() {
        return excludes.isEmpty() && patterns.isEmpty() && params.isEmpty() && shard == null;
    }

    /** The values for one benchmark. Those that are aimed at it replace those that are for all. */
    public Map<String, List<String>> overridesFor(Listed benchmark) {
        Map<String, List<String>> overrides = overrides(aim -> aim.isEmpty());
        overrides.putAll(overrides(aim -> !aim.isEmpty() && benchmark.matches(pattern(aim))));
        return overrides;
    }

    /** Every value given, whatever it is aimed at. */
    public Map<String, List<String>> overrides() {
        return overrides(aim -> true);
    }

    /** The parameter names by the pattern that they are aimed with, which is empty for all benchmarks. */
    Map<String, Set<String>> namesByAim() {
        return params.stream()
                .map(Given::parse)
                .collect(Collectors.groupingBy(
                        Given::aim, TreeMap::new, Collectors.mapping(Given::name, Collectors.toSet())));
    }

    private Map<String, List<String>> overrides(Predicate<String> aims) {
        Map<String, List<String>> overrides = new LinkedHashMap<>();
        params.stream()
                .map(Given::parse)
                .filter(given -> aims.test(given.aim))
                .forEach(given -> overrides
                        .computeIfAbsent(given.name, name -> new ArrayList<>())
                        .addAll(given.values));
        return overrides;
    }

    private record Given(String aim, String name, List<String> values) {
        /** A parameter's name is a Java field's, so it holds neither a colon nor a dot. */
        static Given parse(String text) {
            Map.Entry<String, List<String>> parsed = assignment(text, "-p needs NAME=VALUE, as in -p batch=1,14");
            String left = parsed.getKey();
            int end = Math.max(left.lastIndexOf(':'), left.lastIndexOf('.'));
            return new Given(
                    left.substring(0, Math.max(0, end)).strip(),
                    left.substring(end + 1).strip(),
                    parsed.getValue());
        }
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

    /** From 0. */
    public int shardIndex() {
        return shard == null ? 0 : Integer.parseInt(StringUtils.substringBefore(shard, '/')) - 1;
    }

    public int shardCount() {
        return shard == null ? 1 : Integer.parseInt(StringUtils.substringAfter(shard, '/'));
    }

    /** This shard's part of a list that every shard sees in the same order. */
    public <T> List<T> shareOf(List<T> all) {
        return IntStream.range(0, all.size())
                .filter(i -> i % shardCount() == shardIndex())
                .mapToObj(all::get)
                .toList();
    }

    public static Pattern pattern(String regex) {
        try {
            return Pattern.compile(regex.strip());
        } catch (PatternSyntaxException e) {
            throw new BadInputException("'" + regex + "' is not a regular expression: " + e.getDescription()
                    + ". A part of the name is enough, as in MaskInference.");
        }
    }
}
