package dev.tensormark.report.content;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * What a command has to say, in no particular format. A format asks only for the part that it shows, so a large file's
 * charts are not worked out for its CSV.
 */
public interface Document {
    /** Lines and tables for a terminal. */
    List<Section> summary();

    static Document of(Table table) {
        return of(List.of(), List.of(table));
    }

    static Document of(List<String> lines, List<Table> tables) {
        return () -> List.of(Section.of("", lines, tables));
    }

    default String title() {
        return "Tensormark report";
    }

    /** The summary as it is posted elsewhere. A document that can leave rows out does so until it fits. */
    default Comment comment(Predicate<Comment> fits) {
        return new Comment(title(), summary(), List.of());
    }

    /** Everything, with the charts. */
    default List<Section> page() {
        return summary();
    }

    /** The content at full precision, as a value that Jackson can write. */
    default Object data() {
        return summary();
    }

    /** Each case as named values, which may be nested. */
    default List<Map<String, Object>> rows() {
        return List.of();
    }

    default TestSuite tests() {
        return new TestSuite(List.of(), "");
    }
}
