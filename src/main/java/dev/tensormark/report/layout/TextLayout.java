package dev.tensormark.report.layout;

import static java.util.stream.Collectors.joining;

import dev.tensormark.common.Secrets;
import dev.tensormark.report.content.Section;
import dev.tensormark.report.content.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.commons.text.WordUtils;

/** Lays a report out for a terminal. */
public final class TextLayout {
    private static final String GAP = "  ";
    private static final int NOTE_WIDTH = 160;
    private static final int SHORTEST_EXPLANATION = 80;
    /** Control characters and those that reorder text, with which a name could redraw the screen or forge a row. */
    private static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

    private TextLayout() {}

    /** A blank line sets each table and each section's lines apart. A line that is meant to be copied is never wrapped. */
    public static String document(List<Section> sections, int width) {
        Set<String> said = new HashSet<>();
        return sections.stream()
                .flatMap(section -> Stream.concat(
                        Stream.of(section.allLines()
                                .map(line -> (line.startsWith(" ")
                                                ? printable(line)
                                                : line.length() <= width
                                                        ? printable(line)
                                                        : WordUtils.wrap(printable(line), width - 2, "\n  ", false))
                                        + "\n")
                                .collect(joining())),
                        section.tables().stream().map(table -> table(table, width, said))))
                .filter(block -> !block.isEmpty())
                .collect(joining("\n"));
    }

    private static String table(Table table, int width, Set<String> said) {
        StringBuilder text = new StringBuilder(printable(table.title())).append("\n");
        for (List<List<String>> columns : blocks(table, width)) {
            text.append('\n');
            for (int line = 0; line < table.rowCount() + 2; line++) {
                text.append(line(columns, line, GAP).stripTrailing()).append('\n');
            }
        }
        // A short note or a footnote speaks of its own table, and a long one explains a column.
        List<String> notes = table.notes().stream()
                .filter(note -> said.add(note) || note.startsWith("(") || note.length() < SHORTEST_EXPLANATION)
                .toList();
        if (!notes.isEmpty()) {
            text.append('\n');
        }
        notes.forEach(note -> text.append(WordUtils.wrap(printable(note), Math.min(width, NOTE_WIDTH), "\n", false))
                .append('\n'));
        return text.toString();
    }

    /** A table that is too wide goes on in further blocks, with its rows numbered in each. */
    private static List<List<List<String>>> blocks(Table table, int width) {
        Function<Table.Column, List<String>> lines = column -> padded(column, TextLayout::printable, "-"::repeat);
        List<List<String>> columns = table.columns().stream().map(lines).toList();
        if (line(columns, 1, GAP).length() <= width) {
            return List.of(columns);
        }
        List<String> numbers = lines.apply(new Table.Column(
                "#",
                true,
                IntStream.rangeClosed(1, table.rowCount())
                        .mapToObj(String::valueOf)
                        .toList()));
        List<List<List<String>>> blocks = new ArrayList<>();
        for (List<String> column : columns) {
            if (blocks.isEmpty()
                    || (line(blocks.get(blocks.size() - 1), 1, GAP) + GAP + column.get(1)).length() > width) {
                blocks.add(new ArrayList<>(List.of(numbers)));
            }
            blocks.get(blocks.size() - 1).add(column);
        }
        return blocks;
    }

    /** A column's header, rule and cells, all of one width. */
    static List<String> padded(Table.Column column, UnaryOperator<String> escape, IntFunction<String> rule) {
        List<String> lines = Stream.concat(Stream.of(column.header()), column.cells().stream())
                .map(escape)
                .collect(Collectors.toCollection(ArrayList::new));
        int width = lines.stream().mapToInt(String::length).max().orElse(0);
        lines.replaceAll(
                cell -> column.numeric() ? StringUtils.leftPad(cell, width) : StringUtils.rightPad(cell, width));
        lines.add(1, rule.apply(width));
        return lines;
    }

    static String line(List<List<String>> columns, int line, String separator) {
        return columns.stream().map(column -> column.get(line)).collect(joining(separator));
    }

    /** All text that is shown passes here. Secrets are masked, and each such character becomes its escape, so that two names never look alike. */
    public static String printable(String text) {
        return UNPRINTABLE
                .matcher(Secrets.inText(text))
                .replaceAll(found -> Matcher.quoteReplacement(
                        StringEscapeUtils.escapeJava(found.group()).replace("\u007f", "\\u007F")));
    }
}
