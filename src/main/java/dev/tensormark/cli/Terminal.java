package dev.tensormark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;

/** The two streams of a command. */
record Terminal(PrintWriter out, PrintWriter err) {

    /** Always in UTF-8, so that a table loses no letter under a build server's plain locale. */
    static Terminal system() {

        return new Terminal(
                new PrintWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8), true),
                new PrintWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.err), UTF_8), true));
    }

    void result(String text) throws IOException {
        out.print(text);
        if (out.checkError()) {
            throw new FileSystemException("standard output", null, "it is closed or its disk is full");
        }
    }

    void progress(String line) {
        err.println(line);
    }

    void warning(String message) {
        err.println("Warning: " + message);
    }

    void error(String message) {
        err.println("Error: " + message);
    }
}
