package dev.tensormark.suite.capacity;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.Values;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.stats.Digits;
import dev.tensormark.stats.Percentiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The tables below a capacity answer. */
record CapacityTables(Sizing sizing) {

    List<Table> all() {
        List<Table> tables = new ArrayList<>(List.of(paced()));
        for (Sizing.Part part : sizing.models()) {
            String whose = sizing.models().size() > 1 ? " (" + part.model() + ")" : "";
            tables.add(estimates(part.answer(), whose));
            tables.add(leftOut(whose, part.answer().leftOut()));
        }

        return tables;
    }

    static Table leftOut(String whose, List<String> reasons) {
        return new TableBuilder<>("Left out" + whose, reasons)
                .text("Setting and reason", reason -> reason)
                .build();
    }

    /** A table that starts with the columns of a setting. */
    static <T> TableBuilder<T> settings(String title, List<T> rows, Function<T, Map<String, String>> params) {
        TableBuilder<T> table = new TableBuilder<>(title, rows);
        Stream.of("engine", "device", "precision")
                .forEach(name -> table.text(
                        StringUtils.capitalize(name), row -> params.apply(row).get(name)));
        Stream.of("batch", "threads", "streams")
                .forEach(name -> table.rightAligned(
                        StringUtils.capitalize(name), row -> params.apply(row).get(name)));
        return table.text(
                "Options",
                row -> Values.AUTO.equals(params.apply(row).get("options"))
                        ? ""
                        : params.apply(row).get("options"));
    }

    private Table paced() {
        record Row(Sizing.Part part, CapacityAnswer.Paced paced) {}
        List<Row> rows = sizing.models().stream()
                .filter(part -> sizing.models().size() > 1)
                .flatMap(part -> Stream.ofNullable(part.answer().paced()).map(paced -> new Row(part, paced)))
                .toList();
        TableBuilder<Row> table = new TableBuilder<>("Load test: each period's longest wait for a result, in ms", rows)
                .text("Model", row -> row.part.model())
                .rightAligned("Cameras", row -> row.paced.cameras())
                .rightAligned("Period", row -> Digits.plain(row.part.answer().periodMs(), 9))
                .rightAligned("Deadline", row -> Digits.plain(row.part.deadlineMs(), 9));
        Stream.of("p50", "p95", "p99", "max")
                .forEach(name ->
                        table.number(name, row -> row.paced.lastCameraMs().get(name)));
        return table.rightAligned("Missed", row -> row.paced.missed() + " of " + row.paced.periods())
                .text("Miss rate", row -> row.part.missRate())
                .rightAligned(
                        "CPU",
                        row -> String.format(
                                Locale.ROOT, "%.0f%%", 100 * requireNonNullElse(row.part.cpuShare(), Double.NaN)))
                .text("Queue", row -> row.part.queueGrew() ? "kept growing" : "")
                .noteIfAny(
                        row -> !row.paced.lastCameraMs().containsKey("p99"),
                        "A p95 needs " + Percentiles.samplesNeeded(95) + " periods and a p99 "
                                + Percentiles.samplesNeeded(99) + ". --periods counts those of the slowest model.")
                .build();
    }

    private static Table estimates(CapacityAnswer answer, String whose) {
        List<CapacityAnswer.Estimate> rows = Stream.concat(Stream.of(answer.estimate()), answer.runnersUp().stream())
                .toList();
        return settings("The best settings, with calls back to back" + whose, rows, CapacityAnswer.Estimate::params)
                .number("ms a call", CapacityAnswer.Estimate::callMs)
                .rightAligned("Cameras at most", CapacityAnswer.Estimate::cameras)
                .note(
                        "Cameras at most: how many the deadline holds if every call takes the mean time, from one second of timing.")
                .note(
                        "Real calls vary, and are slower after a pause. Plan only with the answer at the top, whose batch is fitted to its cameras.")
                .build();
    }
}
