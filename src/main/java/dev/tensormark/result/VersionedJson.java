package dev.tensormark.result;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;

/** Reads a file of ours that states its format version. */
final class VersionedJson {
    private static final long MAX_MEBIBYTES = 64;
    private static final ObjectMapper JSON = JsonFiles.mapper()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private VersionedJson() {}

    static <T> T read(Path file, Class<T> type, int newestVersion, String fix) {
        try (Reader in = TextFiles.open(file, MAX_MEBIBYTES)) {
            JsonNode content = JSON.readTree(in);
            int version = content.path("formatVersion").asInt();
            if (version < 1) {
                throw new UnreadableFileException(file, "has no formatVersion, so Tensormark did not write it.");
            }
            if (version > newestVersion) {
                throw new UnreadableFileException(
                        file, "has format version " + version + ". Open it with a newer Tensormark.");
            }
            return JSON.treeToValue(content, type);
        } catch (IOException e) {
            throw JsonFiles.explain(file, e, fix);
        }
    }
}
