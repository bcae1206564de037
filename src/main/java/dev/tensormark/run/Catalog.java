package dev.tensormark.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.ForkSettings;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.CheckedBy;
import dev.tensormark.workload.Preflight;
import dev.tensormark.workload.Values;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.StringUtils;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Defaults;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The benchmarks on the class path, as JMH's annotation processor listed them, and their preflight checks. */
final class Catalog {
    private static final int MAX_COMBINATIONS = 10_000;
    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(2);

    private final List<BenchmarkListEntry> benchmarks = List.copyOf(BenchmarkList.defaultList()
            .getAll(
                    OutputFormatFactory.createFormatInstance(
                            new PrintStream(OutputStream.nullOutputStream(), false, UTF_8), VerboseMode.SILENT),
                    List.of()));
    private final Map<String, Preflight> preflights = new LinkedHashMap<>();

    static Pattern pattern(String regex) {
        try {
            return Pattern.compile(regex.strip());
        } catch (PatternSyntaxException e) {
            throw new BadInputException("'" + regex + "' is not a regular expression: " + e.getDescription()
                    + ". A part of the name is enough, as in MaskInference.");
        }
    }

    List<BenchmarkListEntry> matching(Pattern pattern) {
        return benchmarks.stream()
                .filter(benchmark -> pattern.matcher(benchmark.getUsername()).find())
                .toList();
    }

    BenchmarkListEntry find(CaseId id) {
        return benchmarks.stream()
                .filter(benchmark -> benchmark.getUsername().equals(id.benchmark())
                        && benchmark.getMode().shortLabel().equals(id.mode()))
                .findFirst()
                .orElseThrow(() -> new BadInputException("This jar has no benchmark " + id.benchmark() + "."));
    }

    List<BenchmarkListEntry> all() {
        return benchmarks;
    }

    Preflight preflight(BenchmarkListEntry benchmark) {
        return preflights.computeIfAbsent(benchmark.getUserClassQName(), Catalog::createPreflight);
    }

    /** The checks that have been asked for so far. */
    Collection<Preflight> preflightsInUse() {
        return preflights.values();
    }

    static CaseId id(BenchmarkListEntry benchmark, Map<String, String> params) {
        return new CaseId(
                benchmark.getUsername(),
                benchmark.getMode().shortLabel(),
                benchmark.getThreads().orElse(1),
                params);
    }

    static Set<String> parameterNames(Collection<BenchmarkListEntry> benchmarks) {
        return benchmarks.stream()
                .flatMap(benchmark -> defaults(benchmark).keySet().stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    static void checkNames(Set<String> names, Set<String> known) {
        for (String name : names) {
            if (!known.contains(name)) {
                throw new BadInputException(Values.unknown("parameter", name, known));
            }
        }
    }

    /** Runs a check of one benchmark's values. A value reaches every class with its name, so a refusal says which it was. */
    static <T> T naming(BenchmarkListEntry benchmark, Collection<BenchmarkListEntry> selected, Supplier<T> check) {
        try {
            return check.get();
        } catch (BadInputException e) {
            String className = benchmark.getUserClassQName();
            if (selected.stream().allMatch(other -> other.getUserClassQName().equals(className))) {
                throw e;
            }
            throw new BadInputException(ClassUtils.getShortClassName(className) + ": " + e.getMessage()
                    + " If the value is meant for another benchmark, name that one before -p.");
        }
    }

    static BadInputException noMatch(Pattern pattern, Stream<CaseId> among) {
        return new BadInputException("No benchmark matches '" + pattern + "'. Choose from: "
                + StringUtils.abbreviate(among.map(CaseId::shortName).distinct().collect(joining(", ")), 500) + ".");
    }

    /** Checks and resolves a case of another jar, if this one has the same benchmark with all those parameters. */
    List<Preflight.Candidate> resolveIfOurs(CaseId id, Set<String> chosen) {
        Optional<BenchmarkListEntry> ours = benchmarks.stream()
                .filter(benchmark -> benchmark.getUsername().equals(id.benchmark())
                        && defaults(benchmark).keySet().containsAll(id.params().keySet()))
                .findFirst();
        if (ours.isEmpty()) {
            return List.of(new Preflight.Candidate(id.params(), null));
        }
        // An older jar may lack parameters that our check needs.
        Map<String, String> params = new TreeMap<>(id.params());
        defaults(ours.get()).forEach((name, values) -> params.putIfAbsent(name, values.get(0)));
        Preflight preflight = preflight(ours.get());
        return preflight.resolve(preflight.normalize(preflight.fit(params, chosen))).stream()
                .map(candidate -> new Preflight.Candidate(
                        Values.only(id.params().keySet(), candidate.params()), candidate.unavailable()))
                .toList();
    }

    /** Every combination of the given values, with the defaults for the other parameters. */
    static List<Map<String, String>> combinations(Map<String, List<String>> defaults, Map<String, List<String>> given) {
        Set<String> names = new LinkedHashSet<>(given.keySet());
        names.addAll(defaults.keySet());
        names.retainAll(defaults.keySet());

        List<Map<String, String>> combinations = List.of(Map.of());
        for (String name : names) {
            List<String> values = given.getOrDefault(name, requireNonNull(defaults.get(name)));
            checkCount((long) combinations.size() * values.size());
            combinations = combinations.stream()
                    .flatMap(partial -> values.stream().map(value -> with(partial, name, value)))
                    .toList();
        }
        return combinations;
    }

    static void checkCount(long cases) {
        if (cases > MAX_COMBINATIONS) {
            throw new BadInputException(
                    "These values make more than " + MAX_COMBINATIONS + " cases, which is the limit. Give fewer.");
        }
    }

    /** What the benchmark's annotations say, or else what JMH would do. */
    static ForkSettings annotatedSettings(BenchmarkListEntry benchmark) {
        boolean singleShot = benchmark.getMode() == Mode.SingleShotTime;
        return new ForkSettings(
                benchmark.getForks().orElse(Defaults.MEASUREMENT_FORKS),
                benchmark.getWarmupIterations().orElse(singleShot ? 0 : Defaults.WARMUP_ITERATIONS),
                singleShot ? 0 : millis(benchmark.getWarmupTime().orElse(Defaults.WARMUP_TIME)),
                benchmark.getMeasurementIterations().orElse(singleShot ? 1 : Defaults.MEASUREMENT_ITERATIONS),
                singleShot ? 0 : millis(benchmark.getMeasurementTime().orElse(Defaults.MEASUREMENT_TIME)),
                DEFAULT_TIMEOUT.toMillis(),
                List.of(),
                List.of());
    }

    private static long millis(TimeValue time) {
        return time.convertTo(TimeUnit.MILLISECONDS);
    }

    static Map<String, List<String>> defaults(BenchmarkListEntry benchmark) {
        Map<String, List<String>> defaults = new TreeMap<>();
        benchmark.getParams().orElse(Map.of()).forEach((name, values) -> defaults.put(name, List.of(values)));
        return defaults;
    }

    private static Map<String, String> with(Map<String, String> params, String name, String value) {
        Map<String, String> extended = new TreeMap<>(params);
        extended.put(name, value);
        return extended;
    }

    private static Preflight createPreflight(String className) {
        try {
            CheckedBy checkedBy = ClassUtils.getClass(className, false).getAnnotation(CheckedBy.class);
            return checkedBy == null
                    ? params -> params
                    : checkedBy.value().getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new BadInputException(
                    "JMH lists " + className + ", which cannot be loaded. Run 'mvn clean' and build again.");
        }
    }
}
