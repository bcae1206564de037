package dev.tensormark.report.layout;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tensormark.common.MaskingModule;
import java.io.UncheckedIOException;

/** Lays a value out as JSON in ASCII, which no shell's redirection can garble. */
public final class JsonLayout {
    private static final JsonMapper JSON = JsonMapper.builder()
            .addModule(new MaskingModule())
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .build();

    private JsonLayout() {}

    public static String document(Object value) {
        return write(JSON.writerWithDefaultPrettyPrinter(), value) + "\n";
    }

    public static String line(Object value) {
        return write(JSON.writer(), value);
    }

    private static String write(ObjectWriter writer, Object value) {
        try {
            return writer.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
