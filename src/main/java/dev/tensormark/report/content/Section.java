package dev.tensormark.report.content;

import java.util.List;
import java.util.stream.Stream;

/**
 * A part of a document under one heading. Only the page shows charts and flame graphs.
 *
 * @param alarms lines that come first and stand out
 */
public record Section(
        String title,
        List<String> alarms,
        List<String> lines,
        List<Chart> charts,
        List<Table> tables,
        List<FlameGraph> flames) {
    public static Section of(String title, List<String> lines, List<Table> tables) {
        return new Section(title, List.of(), lines, List.of(), tables, List.of());
    }

    public static Section ofTable(String title, Table table) {
        return of(title, List.of(), List.of(table));
    }

    public static Section ofCharts(String title, List<Chart> charts, List<Table> tables) {
        return new Section(title, List.of(), List.of(), charts, tables, List.of());
    }

    /** An answer in words, whose first line is an alarm if the news is bad. */
    public static Section ofAnswer(
            String title, boolean bad, List<String> lines, List<Chart> charts, List<Table> tables) {
        int alarms = bad ? 1 : 0;
        return new Section(
                title, lines.subList(0, alarms), lines.subList(alarms, lines.size()), charts, tables, List.of());
    }

    public Stream<String> allLines() {
        return Stream.concat(alarms.stream(), lines.stream());
    }

    /** Without the tables that have no rows and the charts that show nothing. */
    public Section pruned() {
        return new Section(
                title,
                alarms,
                lines,
                charts.stream().filter(Chart::isWorthDrawing).toList(),
                tables.stream().filter(table -> table.rowCount() > 0).toList(),
                flames);
    }

    public boolean isEmpty() {
        return Stream.of(alarms, lines, charts, tables, flames).allMatch(List::isEmpty);
    }
}
