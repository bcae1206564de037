package dev.tensormark.report;

import dev.tensormark.workload.OutputFinding;
import dev.tensormark.workload.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** The tables of the inference benchmark. Where the fixture recorded what was really in use, that is what they show. */
final class InferenceTables {
    private InferenceTables() {}

    static List<Table> of(List<MeasuredCase> cases, boolean severalSources) {
        List<MeasuredCase> callsFirst = cases.stream()
                .sorted(Comparator.comparing(row -> !row.id().method().equals("infer")))
                .toList();
        List<Table> tables = new ArrayList<>();
        Cases.grouped(callsFirst, InferenceTables::title)
                .forEach(rows -> tables.add(timings(title(rows.get(0)), rows, cases, severalSources)));
        tables.add(costs(cases, severalSources));
        devices(cases, severalSources).ifPresent(tables::add);
        return tables;
    }

    private static String title(MeasuredCase row) {
        String subject = switch (row.id().method()) {
            case "infer" -> "Inference";
            case "coldStart" -> "Cold start (load, compile and first call)";
            default -> row.id().shortName();
        };
        String unit = row.primary().unit();
        if (row.latency() != null) {
            return subject + ": latency of single calls, in " + StringUtils.substringBefore(unit, '/');
        }
        return subject + ": " + (row.id().mode().equals("thrpt") ? "throughput" : "mean time") + ", in " + unit + " ("
                + row.id().mode() + " mode)";
    }

    private static TableBuilder<MeasuredCase> settings(String title, List<MeasuredCase> rows, boolean severalSources) {
        return new TableBuilder<>(title, rows)
                .text("Source", row -> severalSources ? row.source() : "")
                .textOrNote("Model", row -> model(row.param("model")))
                .textOrNote("Inputs", row -> row.param("inputs").equals(Values.AUTO) ? "" : row.param("inputs"))
                .text("Engine", row -> row.param("engine"))
                .text("Device", row -> row.inUse("device"))
                .text("Precision", row -> row.inUse("precision"))
                .textOrNote("Shapes", row -> row.inUse("shapes"))
                .textOrNote("Threads", InferenceTables::threads)
                .textIfVaried("Callers", row -> TimingColumns.callers(row.id()))
                .rightAligned("Batch", row -> row.param("batch"))
                .text("Shape", row -> row.param("shape"));
    }

    private static Table timings(
            String title, List<MeasuredCase> rows, List<MeasuredCase> all, boolean severalSources) {
        TableBuilder<MeasuredCase> table = settings(title, rows, severalSources);
        if (rows.get(0).latency() == null) {
            TimingColumns.addScore(table, "Mean");
        } else {
            TimingColumns.addPercentiles(table);
            TimingColumns.addSpread(table);
        }
        return table.text("Output", InferenceTables::flag)
                .rightAligned("Deviation", InferenceTables::deviation)
                .noteIfAny(
                        row -> !flag(row).isEmpty(),
                        "Output: NaN means that it holds NaN, and DIFFERS that it is further from the reference than rounding explains. Real data may settle it: see the inputs parameter.")
                .noteIfAny(
                        row -> !row.facts().isEmpty() && !isCrossChecked(row, all),
                        "Where a model ran on a single engine, its output was not cross-checked.")
                .noteIfAny(
                        row -> !deviation(row).isEmpty(),
                        "Deviation: the largest difference of an output from ONNX Runtime's CPU f32 result.")
                .noteIfAny(
                        row -> row.id().method().equals("coldStart"),
                        "Starting the JVM and loading the engine's libraries are not included.")
                .noteIfAny(
                        row -> row.facts().isEmpty(),
                        "A JMH file holds the settings asked for. A run folder also records those really in use.")
                .build();
    }

    private static Optional<Table> devices(List<MeasuredCase> cases, boolean severalSources) {
        List<List<String>> rows = cases.stream()
                .filter(row -> !row.fact("deviceName").isEmpty())
                .map(row -> List.of(
                        severalSources ? row.source() : "",
                        row.param("engine") + " " + row.fact("engineVersion"),
                        row.fact("device"),
                        row.fact("deviceName")))
                .distinct()
                .toList();
        return Optional.of(new TableBuilder<>("Devices used", rows)
                        .text("Source", row -> row.get(0))
                        .text("Engine", row -> row.get(1))
                        .text("Device", row -> row.get(2))
                        .text("Name", row -> row.get(3))
                        .build())
                .filter(table -> !rows.isEmpty());
    }

    private static String threads(MeasuredCase row) {
        // A device other than the CPU has no thread count, whatever was asked for.
        return row.facts().isEmpty() || row.facts().containsKey("threads") ? row.inUse("threads") : "none";
    }

    private static Table costs(List<MeasuredCase> cases, boolean severalSources) {
        List<MeasuredCase> rows = cases.stream()
                .filter(row -> row.id().method().equals("infer") && row.facts().containsKey("maxLoadSeconds"))
                .toList();
        return settings("Inference: loading, memory and CPU time, in the worst fork", rows, severalSources)
                .number("Load ms", row -> row.scaledFact("maxLoadSeconds", 1e3))
                .number("First call ms", row -> row.scaledFact("maxFirstCallSeconds", 1e3))
                .number("Peak MiB", row -> row.scaledFact("maxResidentBytes", 1.0 / (1 << 20)))
                .number("CPU ms/camera", row -> row.scaledFact("maxCpuSecondsPerCall", 1e3 / row.number("batch")))
                .note("Resident memory and CPU time are the whole process's, the JVM and spinning threads included.")
                .build();
    }

    static String flag(MeasuredCase row) {
        return OutputFinding.NAN.isIn(row.facts()) ? "NaN" : OutputFinding.DIFFERS.isIn(row.facts()) ? "DIFFERS" : "";
    }

    /** The reference is ONNX Runtime's, so only another engine's row can bear it out. */
    private static boolean isCrossChecked(MeasuredCase row, List<MeasuredCase> all) {
        return all.stream()
                .anyMatch(other -> other.fact("modelSha256").equals(row.fact("modelSha256"))
                        && !other.param("engine").equals("onnxruntime")
                        && (other.facts().containsKey("maxDeviation") || OutputFinding.DIFFERS.isIn(other.facts())));
    }

    static String model(String model) {
        return model.strip().equalsIgnoreCase("metricgan") ? "built-in MetricGAN+ with untrained weights" : model;
    }

    private static String deviation(MeasuredCase row) {
        if (!(row.facts().get("maxDeviation") instanceof Number deviation)) {
            return "";
        }
        return deviation.doubleValue() == 0 ? "0" : String.format(Locale.ROOT, "%.1e", deviation.doubleValue());
    }
}
