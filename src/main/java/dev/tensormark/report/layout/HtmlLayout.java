package dev.tensormark.report.layout;

import com.samskivert.mustache.Mustache;
import dev.tensormark.common.Values;
import dev.tensormark.report.content.Chart;
import dev.tensormark.report.content.FlameGraph;
import dev.tensormark.report.content.Table;
import java.io.StringReader;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** Lays a report out as one page that needs no other file. The template escapes all but the script and the style. */
public final class HtmlLayout {
    private static final String CHART_LIBRARY = "/META-INF/resources/webjars/chart.js/4.5.1/";

    /** Further charts are folded away. */
    private static final int CHARTS_SHOWN = 12;

    private HtmlLayout() {}

    /**
     * A part of the page under one heading.
     *
     * @param alarms lines that stand out
     */
    public record Section(
            String title,
            List<String> alarms,
            List<String> lines,
            List<Chart> charts,
            List<Table> tables,
            List<FlameGraph> flames) {
        public Section {
            charts = charts.stream().filter(Chart::isWorthDrawing).toList();
            tables = tables.stream().filter(table -> table.rowCount() > 0).toList();
        }

        public Section(String title, List<String> alarms, List<String> lines, List<Chart> charts, List<Table> tables) {
            this(title, alarms, lines, charts, tables, List.of());
        }

        public Section(String title, List<Chart> charts, List<Table> tables) {
            this(title, List.of(), List.of(), charts, tables);
        }

        boolean isEmpty() {
            return Stream.of(alarms, lines, charts, tables, flames).allMatch(List::isEmpty);
        }
    }

    public static String document(String title, List<Section> all) {
        List<Section> sections =
                all.stream().filter(section -> !section.isEmpty()).toList();
        String script = "/*\n" + Resources.text(CHART_LIBRARY + "LICENSE.md") + "*/\n"
                + Resources.text(CHART_LIBRARY + "dist/chart.umd.min.js").replaceAll("(?m)^//# sourceMappingURL=.*", "")
                + Resources.text("page/tables.js") + Resources.text("page/charts.js")
                + Resources.text("page/flames.js");
        Map<String, Object> page = Map.of(
                "title", title,
                "style", Resources.text("page/report.css"),
                "script", script,
                "scriptDigest", Base64.getEncoder().encodeToString(DigestUtils.sha256(script)),
                "sections", sections.stream().map(HtmlLayout::section).toList());
        return Mustache.compiler()
                .emptyStringIsFalse(true)
                .withLoader(name -> new StringReader(Resources.text("page/" + name + ".mustache")))
                .compile(Resources.text("page/report.mustache"))
                .execute(page);
    }

    private static Map<String, Object> section(Section section) {
        List<Map<String, Object>> charts =
                section.charts.stream().map(HtmlLayout::chart).toList();
        int shown = Math.min(CHARTS_SHOWN, charts.size());
        return Map.of(
                "title",
                section.title,
                "id",
                Values.fold(section.title).replace(' ', '-'),
                "alarms",
                section.alarms,
                "flames",
                section.flames.stream().map(HtmlLayout::flames).toList(),
                "lines",
                section.lines,
                "charts",
                charts.subList(0, shown),
                "foldedCount",
                shown == charts.size() ? "" : String.valueOf(charts.size() - shown),
                "folded",
                charts.subList(shown, charts.size()),
                "tables",
                section.tables.stream().map(HtmlLayout::table).toList());
    }

    private static Map<String, Object> chart(Chart chart) {
        return Map.of(
                "title",
                chart.title(),
                "note",
                chart.note(),
                "rows",
                chart.y().ticks().size(),
                "kind",
                chart.kind(),
                "json",
                JsonLayout.line(chart));
    }

    private static Map<String, Object> flames(FlameGraph graph) {
        return Map.of(
                "title",
                graph.title(),
                "rows",
                graph.rows(),
                "boxes",
                graph.boxes().stream()
                        .map(box -> Map.of(
                                "label",
                                TextLayout.printable(box.label()),
                                "detail",
                                TextLayout.printable(box.detail()),
                                "depth",
                                box.depth(),
                                "left",
                                box.left(),
                                "width",
                                box.width(),
                                "way",
                                box.heat() < 0 ? "improved" : "regressed",
                                "heat",
                                Math.abs(box.heat())))
                        .toList());
    }

    private static Map<String, Object> table(Table table) {
        List<Map<String, Object>> rows = IntStream.range(0, table.rowCount())
                .mapToObj(row -> Map.<String, Object>of(
                        "cells",
                        table.columns().stream()
                                .map(column -> cell(column, column.cells().get(row)))
                                .toList()))
                .toList();
        return Map.of(
                "title", table.title(),
                "headers",
                        table.columns().stream()
                                .map(column -> cell(column, column.header()))
                                .toList(),
                "rows", rows,
                "notes", table.notes());
    }

    private static Map<String, Object> cell(Table.Column column, String text) {
        return Map.of("text", TextLayout.printable(text).strip(), "numeric", column.numeric());
    }
}
