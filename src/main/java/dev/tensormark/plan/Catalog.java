package dev.tensormark.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.facts.CheckedBy;
import dev.tensormark.common.facts.Preflight;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.ForkSettings;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.ClassUtils;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Defaults;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The benchmarks on the class path, as JMH's annotation processor listed them, and their preflight checks. */
public final class Catalog {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(2);

    private final List<BenchmarkListEntry> benchmarks = isPresent()
            ? List.copyOf(BenchmarkList.defaultList()
                    .getAll(
                            OutputFormatFactory.createFormatInstance(
                                    new PrintStream(OutputStream.nullOutputStream(), false, UTF_8), VerboseMode.SILENT),
                            List.of()))
            : List.of();
    private final Map<String, Preflight> preflights = new LinkedHashMap<>();

    /** The gate jar has no benchmarks of its own. */
    public static boolean isPresent() {
        return BenchmarkList.class.getResource(BenchmarkList.BENCHMARK_LIST) != null;
    }

    public List<Listed> all() {
        return benchmarks.stream().map(Catalog::listed).toList();
    }

    /** One of our own benchmarks, as in {@code Class.method}. */
    public Listed named(String shortName) {
        return all().stream()
                .filter(listed -> listed.benchmark().endsWith("." + shortName))
                .findFirst()
                .orElseThrow();
    }

    public BenchmarkListEntry find(CaseId id) {
        return benchmarks.stream()
                .filter(benchmark -> benchmark.getUsername().equals(id.benchmark())
                        && benchmark.getMode().shortLabel().equals(id.mode()))
                .findFirst()
                .orElseThrow(() -> new BadInputException("This jar has no benchmark " + id.benchmark() + "."));
    }

    /** Our own copy of a benchmark that some jar lists, if ours has all of its parameters. */
    Optional<Listed> ours(Listed other) {
        return benchmarks.stream()
                .filter(benchmark -> benchmark.getUsername().equals(other.benchmark()))
                .map(Catalog::listed)
                .filter(own ->
                        own.defaults().keySet().containsAll(other.defaults().keySet()))
                .findFirst();
    }

    /** The check of one of our own benchmark classes. */
    public Preflight preflight(String className) {
        return preflights.computeIfAbsent(className, Catalog::createPreflight);
    }

    /** The checks that have been asked for so far. */
    public Collection<Preflight> preflightsInUse() {
        return preflights.values();
    }

    /** What the benchmark's annotations say, or else what JMH would do. */
    public ForkSettings annotatedSettings(CaseId id) {
        BenchmarkListEntry benchmark = find(id);
        boolean singleShot = benchmark.getMode() == Mode.SingleShotTime;
        return new ForkSettings(
                benchmark.getForks().orElse(Defaults.MEASUREMENT_FORKS),
                benchmark.getWarmupIterations().orElse(singleShot ? 0 : Defaults.WARMUP_ITERATIONS),
                singleShot ? 0 : millis(benchmark.getWarmupTime().orElse(Defaults.WARMUP_TIME)),
                benchmark.getMeasurementIterations().orElse(singleShot ? 1 : Defaults.MEASUREMENT_ITERATIONS),
                singleShot ? 0 : millis(benchmark.getMeasurementTime().orElse(Defaults.MEASUREMENT_TIME)),
                DEFAULT_TIMEOUT.toMillis(),
                List.of(),
                List.of(),
                List.of(),
                0);
    }

    private static long millis(TimeValue time) {
        return time.convertTo(TimeUnit.MILLISECONDS);
    }

    private static Listed listed(BenchmarkListEntry benchmark) {
        Map<String, List<String>> defaults = new TreeMap<>();
        benchmark.getParams().orElse(Map.of()).forEach((name, values) -> defaults.put(name, List.of(values)));
        return new Listed(
                benchmark.getUsername(),
                benchmark.getMode().shortLabel(),
                benchmark.getThreads().orElse(1),
                defaults);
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
