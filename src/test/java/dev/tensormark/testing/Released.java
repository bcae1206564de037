package dev.tensormark.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** The files that release c2829c7 wrote. They must open whole in every later release. */
public final class Released {
    public static final Path FOLDER = Path.of("src/test/resources/released/c2829c7");

    private Released() {}

    /** Every value of a JSON text by its path, such as {@code /cases/0/ratio}. */
    public static Map<String, JsonNode> values(String json) throws IOException {
        Map<String, JsonNode> values = new TreeMap<>();
        collect("", new ObjectMapper().readTree(json), values);
        return values;
    }

    public static Map<String, JsonNode> values(Path file) throws IOException {
        return values(Files.readString(file));
    }

    private static void collect(String path, JsonNode node, Map<String, JsonNode> values) {
        if (node.isValueNode()) {
            values.put(path, node);
        }
        node.properties().forEach(field -> collect(path + "/" + field.getKey(), field.getValue(), values));
        for (int i = 0; node.isArray() && i < node.size(); i++) {
            collect(path + "/" + i, node.get(i), values);
        }
    }
}
