package dev.tensormark.report.layout;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Values;
import dev.tensormark.report.content.Document;
import java.util.List;

/** The forms in which a document is printed or saved. */
public enum Format {
    TEXT("txt"),
    MARKDOWN("md"),
    CSV("csv"),
    JSON("json"),
    JUNIT("xml"),
    HTML("html");

    final String extension;

    Format(String extension) {
        this.extension = extension;
    }

    /** Refuses a format that the command does not offer as it does an unknown one. */
    public static Format parse(String text, List<Format> offered) {
        List<String> names = offered.stream().map(Format::toString).toList();
        if (!names.contains(Values.fold(text))) {
            throw new BadInputException(Values.unknown("format", text, names));
        }
        return offered.get(names.indexOf(Values.fold(text)));
    }

    public String render(Document document) {
        return switch (this) {
            case TEXT -> TextLayout.document(document.summary(), Integer.MAX_VALUE);
            case MARKDOWN -> MarkdownLayout.document(document);
            case CSV -> CsvLayout.table(document.rows());
            case JSON -> JsonLayout.document(document.data());
            case JUNIT -> Templates.junit(document.tests());
            case HTML -> Templates.page(document.title(), document.page());
        };
    }

    @Override
    public String toString() {
        return Values.fold(name());
    }
}
