package dev.tensormark.common;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.zip.ZipException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** The one way that JSON is read: within limits, and with errors that give the position. */
public final class JsonFiles {
    private static final int MAX_NESTING = 64;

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
}
