package dev.tensormark.report.layout;

import static java.util.stream.Collectors.joining;

import dev.tensormark.report.content.Table;
import java.util.List;
import java.util.regex.Pattern;

/** Lays a report out as GitHub-flavoured Markdown, in which every name and reason stays plain text. */
public final class MarkdownLayout {
    private static final Pattern MARKUP = Pattern.compile("[\\\\`*_\\[\\]<>|&~$#@]|:(?=//)|(?<=www)\\.");

    private MarkdownLayout() {}

    public static String document(String title, List<String> heading, List<Table> tables) {
        return "# " + title + "\n\n"
                + heading.stream().map(line -> "- " + escape(line) + "\n").collect(joining())
                + tables.stream().map(MarkdownLayout::table).collect(joining());
    }

    private static String table(Table table) {
        StringBuilder text = new StringBuilder("\n## " + escape(table.title()) + "\n\n");
        List<List<String>> columns = table.columns().stream()
                .map(column -> TextLayout.padded(
                        column,
                        MarkdownLayout::escape,
                        width -> "-".repeat(Math.max(1, width - 1)) + (column.numeric() ? ":" : "-")))
                .toList();
        for (int line = 0; line < table.rowCount() + 2; line++) {
            text.append("| ").append(TextLayout.line(columns, line, " | ")).append(" |\n");
        }
        table.notes().forEach(note -> text.append('\n').append(escape(note)).append('\n'));
        return text.toString();
    }

    private static String escape(String text) {
        return MARKUP.matcher(TextLayout.printable(text)).replaceAll("\\\\$0");
    }
}
