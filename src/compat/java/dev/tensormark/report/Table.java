package dev.tensormark.report;

import dev.tensormark.report.layout.TextLayout;
import java.util.List;
import java.util.function.Function;

/**
 * Text in rows and columns.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public record Table(String title, List<Column> columns, List<String> notes) {
    public Table {
        columns = List.copyOf(columns);
        notes = List.copyOf(notes);
    }

    /** A column of numbers is aligned to the right. */
    public record Column(String header, boolean numeric, List<String> cells) {
        public Column {
            cells = List.copyOf(cells);
        }

        public static <T> Column of(String header, List<T> rows, Function<T, String> cell) {
            return new Column(
                    header,
                    false,
                    dev.tensormark.report.content.Table.Column.of(header, rows, cell)
                            .cells());
        }
    }

    public String toText() {
        return TextLayout.table(new dev.tensormark.report.content.Table(
                title,
                columns.stream()
                        .map(column -> new dev.tensormark.report.content.Table.Column(
                                column.header, column.numeric, column.cells))
                        .toList(),
                notes));
    }
}
