package dev.tensormark.report.content;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Text in rows and columns, ready to be laid out in any form.
 *
 * @param shared what all rows have in common, each as {@code Header: value.}
 * @param details the headers and remarks that a {@link #brief} table leaves out
 */
public record Table(
        String title, List<Column> columns, List<String> shared, List<String> remarks, Set<String> details) {

    /** These give a row's figures their meaning, so they stay beside them even where all rows agree. */
    private static final Set<String> ALWAYS_SHOWN = Set.of("Output", "Unit");

    public Table {
        columns = List.copyOf(columns);
        shared = List.copyOf(shared);
        remarks = List.copyOf(remarks);
        details = Set.copyOf(details);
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

    /** The lines below the table. */
    public List<String> notes() {
        return Stream.concat(Stream.of(String.join(" ", shared)).filter(line -> !line.isEmpty()), remarks.stream())
                .toList();
    }

    /** With only its main figures, and the columns that tell its rows apart. */
    public Table brief() {
        List<Column> kept = new ArrayList<>();
        List<String> same = new ArrayList<>(shared);
        for (Column column : columns) {
            if (details.contains(column.header)) {
                continue;
            }
            if (column.numeric
                    || Set.copyOf(column.cells).size() > 1
                    || (rowCount() == 1 && column.equals(columns.get(0)))
                    || ALWAYS_SHOWN.contains(column.header)) {
                kept.add(column);
            } else {
                same.add(column.header + ": " + column.cells.get(0) + ".");
            }
        }
        return new Table(
                title,
                kept,
                same,
                remarks.stream().filter(remark -> !details.contains(remark)).toList(),
                Set.of());
    }

    public Table noting(String remark) {
        return new Table(
                title,
                columns,
                shared,
                Stream.concat(remarks.stream(), Stream.of(remark)).toList(),
                details);
    }

    /** For a table that follows another with the same rows. */
    public Table withoutNotes() {
        return new Table(title, columns, List.of(), List.of(), details);
    }

    public int rowCount() {
        return columns.isEmpty() ? 0 : columns.get(0).cells().size();
    }
}
