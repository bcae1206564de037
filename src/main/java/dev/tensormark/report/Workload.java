package dev.tensormark.report;

import dev.tensormark.result.CaseId;
import dev.tensormark.workload.Values;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The benchmarks that have tables of their own, in the order of the report. Any other gets a general table. */
@SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
enum Workload {
    INFERENCE("MaskInferenceBenchmark", InferenceTables::of, WorkloadCharts::inference, Fastest::inference, ""),
    ARRAYS("ArrayStackBenchmark", ArrayTables::of, WorkloadCharts::arrays, Fastest::arrays, "cuda."),
    DATASETS("DatasetBenchmark", DatasetTables::of, WorkloadCharts::datasets, Fastest::datasets, ""),
    TRAINING("TrainingParityBenchmark", TrainingTables::of, WorkloadCharts::training, Fastest::training, ""),
    METERS("MeterBenchmark", MeterTables::of, WorkloadCharts::meters, Fastest::meters, "gc.");

    private final String className;
    private final BiFunction<List<MeasuredCase>, Boolean, List<Table>> tables;
    private final Function<List<MeasuredCase>, List<Chart>> charts;
    private final Function<List<MeasuredCase>, List<Fastest.Contest>> contests;
    private final String ownMetrics;

    Workload(
            String simpleName,
            BiFunction<List<MeasuredCase>, Boolean, List<Table>> tables,
            Function<List<MeasuredCase>, List<Chart>> charts,
            Function<List<MeasuredCase>, List<Fastest.Contest>> contests,
            String ownMetrics) {
        this.className = "dev.tensormark.bench." + simpleName;
        this.tables = tables;
        this.charts = charts;
        this.contests = contests;
        this.ownMetrics = ownMetrics;
    }

    /** The cases that belong to none of them. */
    static List<MeasuredCase> others(List<MeasuredCase> all) {
        return all.stream().filter(row -> of(row.id()).isEmpty()).toList();
    }

    static Optional<Workload> of(CaseId id) {
        return Stream.of(values()).filter(workload -> workload.has(id)).findFirst();
    }

    /** A text table drops the package. Of our names, only that of inference is unlike anyone else's without it. */
    boolean has(CaseId id) {
        return id.className().equals(className)
                || (this == INFERENCE && id.shortName().startsWith("MaskInferenceBenchmark."));
    }

    List<Table> tables(List<MeasuredCase> all, boolean severalSources) {
        List<MeasuredCase> own = casesIn(all);
        return own.isEmpty() ? List.of() : tables.apply(own, severalSources);
    }

    String title() {
        return StringUtils.capitalize(Values.fold(name()));
    }

    List<Chart> charts(List<MeasuredCase> all) {
        return charts.apply(casesIn(all));
    }

    List<Fastest.Contest> contests(List<MeasuredCase> all) {
        return contests.apply(casesIn(all));
    }

    /** Whether its tables already sum up this secondary metric. */
    boolean shows(String metric) {
        return !ownMetrics.isEmpty() && metric.startsWith(ownMetrics);
    }

    /** The files that the source script writes, by name. */
    Map<String, Supplier<byte[]>> files(List<MeasuredCase> all) {
        List<MeasuredCase> own = casesIn(all);
        if (this == TRAINING) {
            return ParityTimes.files(own);
        }
        return this == DATASETS && !own.isEmpty()
                ? Map.of(MapFilterTimes.SCRIPT_FILE, () -> MapFilterTimes.scriptFile(own))
                : Map.of();
    }

    private List<MeasuredCase> casesIn(List<MeasuredCase> all) {
        return all.stream().filter(row -> has(row.id())).toList();
    }
}
