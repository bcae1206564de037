package dev.tensormark.report;

import dev.tensormark.report.layout.Format;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
import java.io.IOException;
import java.nio.file.Path;

/** The outcome of a comparison as text, Markdown, HTML, JSON or JUnit XML, for a program that uses the gate as a library. */
public final class VerdictReport {
    private final VerdictDocument document;

    /** With {@code strict}, any inconclusive case keeps the gate from passing, as on the command line. Without it, only a suspect does. */
    public VerdictReport(Verdicts verdicts, boolean strict) {
        this(verdicts, strict ? Strictness.STRICT : Strictness.SUSPECTS_ONLY);
    }

    public VerdictReport(Verdicts verdicts, Strictness strictness) {
        document = new VerdictDocument(verdicts, strictness);
    }

    public boolean isUndecided() {
        return document.isUndecided();
    }

    public String toText() {
        return Format.TEXT.render(document);
    }

    public String toMarkdown() {
        return Format.MARKDOWN.render(document);
    }

    public String toHtml() {
        return Format.HTML.render(document);
    }

    public String toJson() {
        return Format.JSON.render(document);
    }

    public String toJunit() {
        return Format.JUNIT.render(document);
    }

    /** Writes the JSON, Markdown, HTML and JUnit forms. */
    public void writeInto(Path folder) throws IOException {
        VerdictDocument.FILES.write(folder, document);
    }
}
