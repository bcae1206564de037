package dev.tensormark.report.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.report.MeasuredCase;
import dev.tensormark.report.layout.CsvLayout;
import dev.tensormark.result.CaseId;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The training runs of one task in seconds an epoch, by the name of their case. */
record ParityTimes(String task, Map<String, List<Double>> runs) {
    static final int BINS = 20;

    /** Gives a single run a range too. */
    private static final double MARGIN = 0.001;

    static List<ParityTimes> of(List<MeasuredCase> cases) {
        // The task goes into a file's name, so only ours are taken.
        return Stream.of("rnn", "mnist")
                .map(task -> of(
                        task,
                        cases.stream()
                                .filter(row -> row.param("task").equals(task)
                                        && !row.measurement().shots().isEmpty())
                                .toList()))
                .filter(times -> !times.runs.isEmpty())
                .toList();
    }

    /** The source script's tables, and its figure if there is anything to draw. */
    static Map<String, Supplier<byte[]>> files(List<MeasuredCase> cases) {
        List<ParityTimes> tasks = of(cases);
        Map<String, Supplier<byte[]>> files = new LinkedHashMap<>();
        tasks.forEach(times -> files.put(
                "dump-times_" + times.task + ".csv", () -> times.toCsv().getBytes(UTF_8)));
        if (!tasks.isEmpty()) {
            files.put("figure-parity-times.png", () -> ParityFigure.toPng(tasks));
        }
        return files;
    }

    /** DL4J's runs take many times longer, and beside them the others would be a single bar. */
    Map<String, List<Double>> comparable() {
        Map<String, List<Double>> ours = new LinkedHashMap<>(runs);
        ours.keySet().removeIf(name -> name.startsWith("dl4j"));
        return ours.isEmpty() ? runs : ours;
    }

    /** Where the first bin starts. */
    double from() {
        return range().getMin() * (1 - MARGIN);
    }

    double to() {
        return range().getMax() * (1 + MARGIN);
    }

    private DoubleSummaryStatistics range() {
        return comparable().values().stream()
                .flatMap(List::stream)
                .mapToDouble(Double::doubleValue)
                .summaryStatistics();
    }

    private static ParityTimes of(String task, List<MeasuredCase> cases) {
        Map<String, List<Double>> runs = new LinkedHashMap<>();
        for (MeasuredCase row : cases) {
            // A case is named by its loop, and by whatever else tells it from the others with that loop.
            List<CaseId> alike = cases.stream()
                    .map(MeasuredCase::id)
                    .filter(id -> row.param("loop").equals(id.params().get("loop")))
                    .toList();
            String name = row.param("loop")
                    + StringUtils.substringAfter(
                            CaseId.labels(alike).apply(row.id()), row.id().shortName());
            double scale = TrainingView.secondsAnEpoch(row) / row.primary().score();
            runs.computeIfAbsent(name, key -> new ArrayList<>())
                    .addAll(row.measurement().shots().stream()
                            .map(shot -> shot * scale)
                            .toList());
        }
        return new ParityTimes(task, runs);
    }

    private String toCsv() {
        int longest = runs.values().stream().mapToInt(List::size).max().orElse(0);
        List<Map<String, Object>> rows = new ArrayList<>();
        for (int run = 0; run < longest; run++) {
            Map<String, Object> row = new LinkedHashMap<>(Map.of("run", run + 1));
            for (Map.Entry<String, List<Double>> loop : runs.entrySet()) {
                row.put(
                        loop.getKey(),
                        run < loop.getValue().size() ? loop.getValue().get(run) : "");
            }
            rows.add(row);
        }
        return CsvLayout.table(rows);
    }
}
