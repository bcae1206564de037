package dev.tensormark.report.layout;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tensormark.report.content.Comment;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.content.Section;
import dev.tensormark.report.content.Table;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lays a report out as GitHub-flavoured Markdown, in which every name and reason stays plain text. */
final class MarkdownLayout {
    /** GitHub refuses a comment of over 65,536 characters. */
    private static final int MAX_LENGTH = 60_000;

    private static final Pattern MARKUP = Pattern.compile("[\\\\`*_\\[\\]<>|&~$#@]|:(?=//)|(?<=www)\\.");

    private MarkdownLayout() {}

    static String document(Document document) {
        return comment(document.comment(draft -> comment(draft).length() <= MAX_LENGTH));
    }

    /** The first section stands under the headline. */
    private static String comment(Comment comment) {
        StringBuilder text = new StringBuilder("# " + escape(comment.headline()) + "\n");
        for (int i = 0; i < comment.shown().size(); i++) {
            Section section = comment.shown().get(i);
            text.append(i == 0 || section.title().isEmpty() ? "" : "\n# " + section.title() + "\n")
                    .append(body(section));
        }
        for (Section section : comment.folded()) {
            text.append("\n<details><summary>")
                    .append(section.title())
                    .append("</summary>\n")
                    .append(body(section))
                    .append("\n</details>\n");
        }
        return text.toString();
    }

    private static String body(Section section) {
        Map<Boolean, List<String>> verbatim =
                section.allLines().collect(Collectors.partitioningBy(line -> line.startsWith(Comment.VERBATIM)));
        String code = requireNonNull(verbatim.get(true)).stream()
                .map(line -> TextLayout.printable(line) + "\n")
                .collect(joining());
        // An indented block has no end mark that a name could forge, but it cannot follow a list.
        String prose = requireNonNull(verbatim.get(false)).stream()
                .map(line -> (code.isEmpty() ? "- " : "") + escape(line) + "\n")
                .collect(joining());
        return Stream.of(prose, code)
                        .filter(block -> !block.isEmpty())
                        .map("\n"::concat)
                        .collect(joining())
                + section.tables().stream().map(MarkdownLayout::table).collect(joining());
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
