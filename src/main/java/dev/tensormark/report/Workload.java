package dev.tensormark.report;

import dev.tensormark.result.CaseId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The benchmarks that have tables of their own, in the order of the report. Any other gets a general table. */
enum Workload {
    INFERENCE("MaskInferenceBenchmark", InferenceTables::of, List.of()),
    ARRAYS("ArrayStackBenchmark", ArrayTables::of, List.of("cuda.")),
    DATASETS("DatasetBenchmark", DatasetTables::of, List.of()),
    TRAINING("TrainingParityBenchmark", TrainingTables::of, List.of()),
    METERS("MeterBenchmark", MeterTables::of, List.of("gc."));

    private final String className;

    @SuppressWarnings("ImmutableEnumChecker") // Both are immutable.
    private final BiFunction<List<MeasuredCase>, Boolean, List<Table>> tables;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> ownMetrics;

    Workload(String simpleName, BiFunction<List<MeasuredCase>, Boolean, List<Table>> tables, List<String> ownMetrics) {
        this.className = "dev.tensormark.bench." + simpleName;
        this.tables = tables;
        this.ownMetrics = ownMetrics;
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

    /** Whether its tables already sum up this secondary metric. */
    boolean shows(String metric) {
        return ownMetrics.stream().anyMatch(metric::startsWith);
    }

    /** The files that the source script writes, by name. */
    Map<String, Supplier<byte[]>> files(List<MeasuredCase> all) {
        List<MeasuredCase> own = casesIn(all);
        if (this == TRAINING) {
            return ParityTimes.files(own);
        }
        return this == DATASETS && !own.isEmpty()
                ? Map.of(DatasetTables.SCRIPT_FILE, () -> DatasetTables.scriptFile(own))
                : Map.of();
    }

    private List<MeasuredCase> casesIn(List<MeasuredCase> all) {
        return all.stream().filter(row -> has(row.id())).toList();
    }
}
