package dev.tensormark.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.BoundedInputStream;

/** Reads and writes the JSON files in which Tensormark stores its own results. */
public final class StoredJson {
    private static final long MAX_MEBIBYTES = 64;
    private static final long MAX_UNPACKED_MEBIBYTES = 256;
    private static final ObjectMapper WHOLE_FILES = JsonFiles.mapper()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .addModules(new MaskingModule(), new JavaTimeModule())
            .build();

    private StoredJson() {}

    /** Reads a file of ours that states its format version. */
    public static <T> T readVersioned(Path file, Class<T> type, int newestVersion, String fix) {
        return read(file, () -> TextFiles.open(file, MAX_MEBIBYTES), WHOLE_FILES.reader(), type, newestVersion, fix);
    }

    /** As {@link #readVersioned}, for a file that {@link #writeCompressed} wrote. No field may be missing. */
    public static <T> T readCompressed(Path file, Class<T> type, int newestVersion, String fix) {
        IOSupplier<Reader> unpacked = () -> new InputStreamReader(
                BoundedInputStream.builder()
                        .setInputStream(new GZIPInputStream(Files.newInputStream(file)))
                        .setMaxCount(MAX_UNPACKED_MEBIBYTES << 20)
                        .setOnMaxCount((limit, count) -> {
                            throw new UnreadableFileException(
                                    file, "unpacks to over the limit of " + MAX_UNPACKED_MEBIBYTES + " MiB.");
                        })
                        .get(),
                UTF_8);
        return read(
                file,
                unpacked,
                WHOLE_FILES.reader(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES),
                type,
                newestVersion,
                fix);
    }

    /** Writes the value as JSON in gzip format, with its secrets masked. */
    public static void writeCompressed(Path file, Object value) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        WHOLE_FILES.writeValue(new GZIPOutputStream(packed), value);
        AtomicFiles.write(file, packed.toByteArray());
    }

    private static <T> T read(
            Path file, IOSupplier<Reader> opener, ObjectReader reader, Class<T> type, int newestVersion, String fix) {
        try (Reader in = opener.get()) {
            JsonNode content = WHOLE_FILES.readTree(in);
            int version = content.path("formatVersion").asInt();
            if (version < 1) {
                throw new UnreadableFileException(file, "has no formatVersion, so Tensormark did not write it.");
            }
            if (version > newestVersion) {
                throw new UnreadableFileException(
                        file, "has format version " + version + ". Open it with a newer Tensormark.");
            }
            return reader.treeToValue(content, type);
        } catch (IOException e) {
            throw JsonFiles.explain(file, e, fix);
        }
    }
}
