package dev.tensormark.report.content;

import static java.util.stream.Collectors.joining;

import dev.tensormark.result.Metric;
import dev.tensormark.stats.Digits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a table column by column from one object a row. A column with nothing in it is left out. */
public final class TableBuilder<T> {
    private static final int SIGNIFICANT_DIGITS = 3;
    private static final int MAX_DECIMALS = 5;
    private static final String MARK = "*";
    private static final Pattern WHOLE_PART = Pattern.compile("^-?\\w*");

    private final String title;
    private final List<T> rows;
    private final List<Table.Column> columns = new ArrayList<>();
    private final List<String> constants = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final Set<String> details = new HashSet<>();

    public TableBuilder(String title, List<T> rows) {
        this.title = title;
        this.rows = rows;
    }

    /** A number that a row may lack. */
    public interface Value<T> {
        @Nullable
        Double of(T row);
    }

    /** What a row shows in one column. Null is an empty cell. */
    public interface Cell<T> {
        @Nullable
        Object of(T row);
    }

    public List<T> rows() {
        return rows;
    }

    public TableBuilder<T> text(String header, Cell<T> cell) {
        return add(new Table.Column(header, false, cells(cell)));
    }

    public TableBuilder<T> rightAligned(String header, Cell<T> cell) {
        return add(new Table.Column(header, true, cells(cell)));
    }

    /** A column only if the rows differ. */
    public TableBuilder<T> textIfVaried(String header, Cell<T> cell) {
        return Set.copyOf(cells(cell)).size() > 1 ? text(header, cell) : this;
    }

    /** A column if the rows differ, and else a note. */
    public TableBuilder<T> textOrNote(String header, Cell<T> cell) {
        List<String> values = cells(cell).stream().distinct().toList();
        if (values.size() == 1 && !values.get(0).isEmpty()) {
            constants.add(header + ": " + values.get(0) + ".");
        }
        return textIfVaried(header, cell);
    }

    /** Marks the columns and notes that {@code add} makes as details, which a brief table leaves out. */
    public TableBuilder<T> details(Consumer<TableBuilder<T>> add) {
        int columnsBefore = columns.size();
        int notesBefore = notes.size();
        add.accept(this);
        columns.stream().skip(columnsBefore).map(Table.Column::header).forEach(details::add);
        details.addAll(notes.subList(notesBefore, notes.size()));
        return this;
    }

    /** Long remarks that many rows share: numbers in the cells, and each text once below the table. */
    public TableBuilder<T> footnotes(String header, Function<T, Stream<String>> remarks) {
        Map<String, String> marks = new LinkedHashMap<>();
        text(
                header,
                row -> remarks.apply(row)
                        .map(remark -> marks.computeIfAbsent(remark, unseen -> "(" + (marks.size() + 1) + ")"))
                        .collect(joining(" ")));
        marks.forEach((remark, mark) -> note(mark + " " + remark));
        return this;
    }

    public TableBuilder<T> number(String header, Value<T> value) {
        return number(header, value, row -> false);
    }

    /** Numbers of three significant digits or a whole part, with their decimal points in line, some of them marked. */
    public TableBuilder<T> number(String header, Value<T> value, Predicate<T> marked) {
        List<String> figures = cells(row -> {
            Double number = value.of(row);
            return number == null ? "" : format(number) + (marked.test(row) ? MARK : "");
        });
        int widest =
                figures.stream().mapToInt(TableBuilder::afterTheWholePart).max().orElse(0);
        return add(new Table.Column(
                header,
                true,
                figures.stream()
                        .map(figure -> figure.isEmpty() ? "" : figure + " ".repeat(widest - afterTheWholePart(figure)))
                        .toList()));
    }

    public TableBuilder<T> score(String header, Function<T, Metric> metric) {
        Predicate<T> approximate = row -> metric.apply(row).approximate();
        return number(header, row -> metric.apply(row).score(), approximate)
                .noteIfAny(approximate, MARK + " The file gives only this score's order of magnitude.");
    }

    public TableBuilder<T> note(String note) {
        notes.add(note);
        return this;
    }

    /** The notes that the rows give, each once. */
    public TableBuilder<T> notes(Function<T, Stream<String>> ofRow) {
        rows.stream().flatMap(ofRow).distinct().forEach(notes::add);
        return this;
    }

    public TableBuilder<T> noteIfAny(Predicate<T> applies, String note) {
        return rows.stream().anyMatch(applies) ? note(note) : this;
    }

    public Table build() {
        return new Table(title, columns, constants, notes, details);
    }

    private List<String> cells(Cell<T> cell) {
        return rows.stream().map(row -> Objects.toString(cell.of(row), "")).toList();
    }

    private TableBuilder<T> add(Table.Column column) {
        if (!column.cells().stream().allMatch(String::isEmpty)) {
            columns.add(column);
        }
        return this;
    }

    private static String format(double number) {
        // Rounded first, so that 9.996 has the decimals of 10.0.
        int decimals = decimalsFor(Digits.round(number, SIGNIFICANT_DIGITS));
        return String.format(Locale.ROOT, decimals > MAX_DECIMALS ? "%.2e" : "%." + decimals + "f", number);
    }

    private static int afterTheWholePart(String figure) {
        return WHOLE_PART.matcher(figure).replaceFirst("").length();
    }

    private static int decimalsFor(double number) {
        if (number == 0 || !Double.isFinite(number)) {
            return 0;
        }
        return Math.max(0, SIGNIFICANT_DIGITS - 1 - (int) Math.floor(Math.log10(Math.abs(number))));
    }
}
