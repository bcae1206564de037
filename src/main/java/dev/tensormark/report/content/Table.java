package dev.tensormark.report.content;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Text in rows and columns, ready to be laid out in any form. */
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
    }

    public record Cell(String text, boolean numeric) {}

    /** The cells row by row, without the padding that lines numbers up in plain text. */
    public List<List<Cell>> rows() {
        return IntStream.range(0, rowCount())
                .mapToObj(row -> columns.stream()
                        .map(column -> new Cell(StringUtils.strip(column.cells.get(row), " "), column.numeric))
                        .toList())
                .toList();
    }

    public int rowCount() {
        return columns.isEmpty() ? 0 : columns.get(0).cells().size();
    }
}
