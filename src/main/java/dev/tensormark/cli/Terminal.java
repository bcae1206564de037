package dev.tensormark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.report.content.Document;
import dev.tensormark.report.layout.Format;
import dev.tensormark.report.layout.TextLayout;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;

/** The two streams of a command. */
public record Terminal(PrintWriter out, PrintWriter err) {

    /** Always in UTF-8, so that a table loses no letter under a build server's plain locale. */
    public static Terminal system() {

        return new Terminal(
                new PrintWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8), true),
                new PrintWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.err), UTF_8), true));
    }

    public void result(Document document) throws IOException {
        result(Format.TEXT.render(document));
    }

    /** Prints text that a {@link Format} has rendered, and so masked. */
    public void result(String text) throws IOException {
        out.print(text);
        if (out.checkError()) {
            throw new FileSystemException("standard output", null, "it is closed or its disk is full");
        }
    }

    public void progress(String line) {
        err.println(TextLayout.printable(line.replace('\t', ' ')));
    }

    public void warning(String message) {
        progress("Warning: " + message);
    }

    public void error(String message) {
        progress("Error: " + message);
    }
}
