package dev.tensormark.report;

import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Tables that fit any JMH benchmark. */
final class GeneralTables {
    private GeneralTables() {}

    /** One table for each benchmark class. */
    static List<Table> scores(List<MeasuredCase> cases, boolean severalSources) {

        List<Table> tables = new ArrayList<>();
        Cases.grouped(cases, row -> row.id().className()).forEach(rows -> {
            TableBuilder<MeasuredCase> table = Cases.table(rows.get(0).id().className(), rows, severalSources)
                    .text("Benchmark", row -> row.id().method())
                    .text("Mode", row -> row.id().mode())
                    .textOrNote(
                            rows.get(0).param("threads").isEmpty() ? "Threads" : "Callers",
                            row -> TimingColumns.callers(row.id()));
            rows.stream()
                    .flatMap(row -> row.id().params().keySet().stream())
                    .distinct()
                    .forEach(name -> table.text(name, row -> row.param(name)));
            table.text("Unit", row -> row.primary().unit());
            TimingColumns.addScore(table, "Score");
            TimingColumns.addPercentiles(table);
            TimingColumns.addRatio(table);
            tables.add(table.build());
        });
        return tables;
    }

    static Table secondaryMetrics(List<MeasuredCase> cases, boolean severalSources) {
        record Row(MeasuredCase of, String label, String name, Metric metric) {}

        Function<CaseId, String> labels =
                CaseId.labels(cases.stream().map(MeasuredCase::id).toList());
        List<Row> rows = new ArrayList<>();
        for (MeasuredCase measured : cases) {
            if (!measured.measurement().secondary().isEmpty()) {
                String label = labels.apply(measured.id());
                Optional<View> view = Views.of(measured.id());
                measured.measurement().secondary().forEach((name, metric) -> {
                    if (view.filter(own -> own.shows(name)).isEmpty()) {
                        rows.add(new Row(measured, label, name, metric));
                    }
                });
            }
        }
        return new TableBuilder<>("Secondary metrics", rows)
                .text("Source", row -> severalSources ? row.of.source() : "")
                .text("Case", Row::label)
                .textIfVaried("Mode", row -> row.of.id().mode())
                .textIfVaried("Threads", row -> TimingColumns.callers(row.of.id()))
                .text("Metric", Row::name)
                .score("Score", Row::metric)
                .text("Unit", row -> row.metric.unit())
                .build();
    }

    static Table unmeasured(List<UnmeasuredCase> cases, boolean severalSources) {
        return new TableBuilder<>("Not measured", cases)
                .text("Source", row -> severalSources ? row.source() : "")
                .text("Case", UnmeasuredCase::label)
                .textOrNote("Engine", row -> row.record().params().get("engine"))
                .textOrNote("Device", row -> device(row.record().id()))
                .text("Status", row -> row.record().status())
                .footnotes("Reason", row -> Stream.of(row.reason()))
                .build();
    }

    private static String device(CaseId id) {
        return Views.of(id).map(view -> view.device(id)).orElse(id.params().getOrDefault("device", ""));
    }
}
