package dev.tensormark.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Opens text however a tool, a shell or an editor saved it. */
public final class TextFiles {
    /** What JMH writes on Western Windows before JDK 18. Any bytes can be read in it. */
    private static final Charset LEGACY = Charset.forName("windows-1252");

    private TextFiles() {}

    /** Reads Unicode with or without a byte-order mark, or else Windows-1252. Refuses a file over the limit. */
    public static BufferedReader open(Path file, long maxMebibytes) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new UnreadableFileException(file, "is not a plain file. Save it to one first.");
        }
        if (Files.size(file) > maxMebibytes << 20) {
            throw new UnreadableFileException(file, "is over the limit of " + maxMebibytes + " MiB for such a file.");
        }
        BOMInputStream in = BOMInputStream.builder()
                .setPath(file)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
        try {
            return new BufferedReader(
                    new InputStreamReader(in, in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : guess(file)));
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    private static Charset guess(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            // These files start with an ASCII character, which in UTF-16 has a zero byte beside it.
            int first = in.read();
            int second = in.read();
            if (first == 0 || second == 0) {
                return first == 0 ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_16LE;
            }
        }
        try (Reader strict = Files.newBufferedReader(file)) {
            strict.transferTo(Writer.nullWriter());
            return UTF_8;
        } catch (CharacterCodingException notUtf8) {
            return LEGACY;
        }
    }
}
