package dev.tensormark.cli;

import dev.tensormark.common.Values;
import dev.tensormark.report.VerdictReport;

enum VerdictFormat {
    TEXT,
    MARKDOWN,
    JSON,
    JUNIT,
    HTML;

    static VerdictFormat parse(String text) {
        return Values.choice("format", text, VerdictFormat.class);
    }

    String render(VerdictReport report) {
        return switch (this) {
            case TEXT -> report.toText();
            case MARKDOWN -> report.toMarkdown();
            case HTML -> report.toHtml();
            case JSON -> report.toJson();
            case JUNIT -> report.toJunit();
        };
    }

    @Override
    public String toString() {
        return Values.fold(name());
    }
}
