package dev.tensormark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.common.Program;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.layout.Format;
import dev.tensormark.report.layout.TextLayout;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/** The two streams of a command. */
public final class Terminal {
    private final PrintWriter out;
    private final PrintWriter err;
    private final Progress progress;

    public Terminal(PrintWriter out, PrintWriter err) {
        this(out, err, OptionalInt.empty());
    }

    private Terminal(PrintWriter out, PrintWriter err, OptionalInt widthOfErr) {
        this.out = out;
        this.err = err;
        progress = new Progress(err, widthOfErr, System::nanoTime);
    }

    /** Always in UTF-8, so that a table loses no letter under a build server's plain locale. */
    public static Terminal system() {
        return new Terminal(
                new PrintWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8), true),
                new PrintWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.err), UTF_8), true),
                widthOf(2));
    }

    /** Empty unless the stream goes to a terminal. {@code System.console} cannot tell, since our second JVM's input is a pipe. */
    private static OptionalInt widthOf(int descriptor) {
        try {
            String device = Path.of("/dev/fd/" + descriptor).toRealPath().toString();
            ByteArrayOutputStream size = new ByteArrayOutputStream();
            return device.matches("/dev/(pts/|tty).*")
                            && new Program(List.of("sh", "-c", "stty size <\"$0\"", device), Duration.ofSeconds(2))
                                    .succeeds(size, size)
                    ? IntStream.of(NumberUtils.toInt(StringUtils.substringAfter(
                                    size.toString(UTF_8).strip(), ' ')))
                            .filter(columns -> columns >= 40)
                            .findFirst()
                    : OptionalInt.empty();
        } catch (IOException | TimeoutException noTerminal) {
            return OptionalInt.empty();
        }
    }

    public PrintWriter out() {
        return out;
    }

    public PrintWriter err() {
        return err;
    }

    /** Of standard output, if that is a terminal. */
    public OptionalInt width() {
        return widthOf(1);
    }

    /** Text is fitted to a terminal, and left as wide as it is for a program. */
    public String render(Format format, Document document) {
        return format == Format.TEXT
                ? TextLayout.document(document.summary(), width().orElse(Integer.MAX_VALUE))
                : format.render(document);
    }

    public void result(Document document) throws IOException {
        result(render(Format.TEXT, document));
    }

    /** Prints text that a {@link Format} has rendered, and so masked. */
    public void result(String text) throws IOException {
        progress.clear();
        out.print(text);
        if (out.checkError()) {
            throw new FileSystemException("standard output", null, "it is closed or its disk is full");
        }
    }

    public void progress(String line) {
        progress.say(TextLayout.printable(line.replace('\t', ' ')));
    }

    public void warning(String message) {
        progress("Warning: " + message);
    }

    public void error(String message) {
        progress("Error: " + message);
    }
}
