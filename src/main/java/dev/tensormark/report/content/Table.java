package dev.tensormark.report.content;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Text in rows and columns, ready to be laid out in any form. */
public record Table(String title, List<Column> columns, List<String> notes) {
    private static final Pattern DETAILS =
            Pattern.compile("Samples|Spread|Deviation|Forks|(Lowest|Highest) fork|Rivals|p\\d+/camera");
    private static final Pattern EXPLANATIONS = Pattern.compile("^(Spread|Deviation|Ratio): ");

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

    /** With its figures and what tells its rows apart, and without its explanations. */
    public Table brief() {
        List<Column> kept = columns.stream()
                .filter(column -> !DETAILS.matcher(column.header).matches()
                        && (column.numeric
                                || Set.copyOf(column.cells).size() > 1
                                || (rowCount() == 1 && column.equals(columns.get(0)))
                                || Set.of("Output", "Unit").contains(column.header)))
                .toList();
        String same = columns.stream()
                .filter(column -> !kept.contains(column) && !column.numeric)
                .map(column -> column.header + ": " + column.cells.get(0) + ".")
                .collect(joining(" "));
        return new Table(
                title,
                kept,
                Stream.concat(
                                Stream.of(same).filter(text -> !text.isEmpty()),
                                notes.stream().filter(EXPLANATIONS.asPredicate().negate()))
                        .toList());
    }

    public int rowCount() {
        return columns.isEmpty() ? 0 : columns.get(0).cells().size();
    }
}
