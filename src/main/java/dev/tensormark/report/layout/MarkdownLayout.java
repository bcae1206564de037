package dev.tensormark.report.layout;

import dev.tensormark.report.content.Document;
import dev.tensormark.report.content.Section;
import dev.tensormark.report.content.Table;
import java.util.List;
import java.util.regex.Pattern;

/** Lays a report out as GitHub-flavoured Markdown, in which every name and reason stays plain text. */
final class MarkdownLayout {
    /** GitHub refuses a comment of over 65,536 characters. */
    private static final int MAX_LENGTH = 60_000;

    private static final Pattern MARKUP = Pattern.compile("[\\\\`*_\\[\\]<>|&~$#@]|:(?=//)|(?<=www)\\.");

    private MarkdownLayout() {}

    static String document(Document document) {
        return sections(
                document.title(),
                document.comment(draft -> sections(document.title(), draft).length() <= MAX_LENGTH));
    }

    /** The first section stands under the document's title. */
    private static String sections(String title, List<Section> sections) {
        StringBuilder text = new StringBuilder();
        for (Section section : sections) {
            text.append(text.isEmpty() ? "# " + title : "\n# " + section.title())
                    .append("\n\n");
            section.allLines()
                    .forEach(line -> text.append("- ").append(escape(line)).append('\n'));
            section.tables().forEach(table -> text.append(table(table)));
        }
        return text.toString();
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
