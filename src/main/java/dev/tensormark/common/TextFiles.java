package dev.tensormark.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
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
        // Jackson tells UTF-16 and UTF-32 by their marks or their zero bytes, and makes a reader for those alone.
        JsonParser probe = new JsonFactory().createParser(Files.newInputStream(file));
        if (probe.getInputSource() instanceof Reader wide) {
            return new BufferedReader(wide);
        }
        probe.close();
        boolean utf8 = isUtf8(file);
        BOMInputStream in = BOMInputStream.builder().setPath(file).get();
        return new BufferedReader(new InputStreamReader(in, in.hasBOM() || utf8 ? UTF_8 : LEGACY));
    }

    private static boolean isUtf8(Path file) throws IOException {
        try (Reader strict = Files.newBufferedReader(file)) {
            IOUtils.consume(strict);
            return true;
        } catch (CharacterCodingException notUtf8) {
            return false;
        }
    }
}
