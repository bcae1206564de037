package dev.tensormark.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** The one way that JSON is read: within limits, and with errors that give the position. */
public final class JsonFiles {
    private static final int MAX_NESTING = 64;
    private static final long MAX_MEBIBYTES = 64;
    private static final long MAX_UNPACKED_MEBIBYTES = 256;
    private static final ObjectMapper WHOLE_FILES = mapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .addModules(new MaskingModule(), new JavaTimeModule())
            .build();

    private JsonFiles() {}

    /** Takes comments and trailing commas, which people type, but not a repeated key, which is ambiguous. */
    public static JsonMapper.Builder mapper() {
        JsonFactory factory = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(MAX_NESTING)
                        .build())
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
                .build();
        return JsonMapper.builder(factory).disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    }

    /** Puts a failure to read into the user's terms. {@code fix} is what to do about damaged content. */
    public static UnreadableFileException explain(Object file, IOException failure, String fix) {
        if (failure instanceof NoSuchFileException) {
            return new UnreadableFileException(file, "no such file or folder.");
        }
        if (failure instanceof AccessDeniedException) {
            return new UnreadableFileException(file, "cannot be read. Check its permissions.");
        }
        if (failure instanceof ZipException || failure instanceof EOFException) {
            return new UnreadableFileException(file, "is not a whole gzip file. " + fix);
        }
        if (failure instanceof JsonProcessingException json) {
            JsonLocation at = json.getLocation();
            String position = at == null || at.getLineNr() < 1
                    ? ""
                    : "line " + at.getLineNr() + ", column " + at.getColumnNr() + ": ";
            return new UnreadableFileException(file, position + cause(json) + ". " + fix);
        }
        return new UnreadableFileException(file, "cannot be read: " + failure.getMessage() + ".");
    }

    private static String cause(JsonProcessingException failure) {
        String message = String.valueOf(failure.getOriginalMessage());
        if (message.contains("end-of-input")) {
            return "the file ends too early";
        }
        if (ExceptionUtils.indexOfType(failure, StreamConstraintsException.class) >= 0) {
            return message.contains("nesting") ? "nested over " + MAX_NESTING + " levels deep" : "a value is too long";
        }
        // Jackson names Java types and its own settings between backticks, which mean nothing to the file's author.
        return message.contains("`")
                ? "a value is missing or of the wrong kind"
                : message.lines().findFirst().orElse("");
    }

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
            throw explain(file, e, fix);
        }
    }
}
