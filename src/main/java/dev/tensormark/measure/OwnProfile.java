package dev.tensormark.measure;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** Lets a fixture report where a call's time goes, for native work that no Java profiler can see. */
public final class OwnProfile {
    private static final String PROPERTY = "tensormark.ownProfile";
    private static final ObjectMapper JSON = new ObjectMapper();

    private OwnProfile() {}

    /** One piece of work, such as a model's operator, with its share of a call's time. */
    public record Part(String kind, String name, double share) {}

    /** The JVM option that makes a fork write its profile to the file. */
    public static String wantedIn(Path file) {
        return "-D" + PROPERTY + "=" + file;
    }

    /** Called in a fork after timing. The parts are measured only if they are wanted. */
    public static void offer(Supplier<List<Part>> parts) {
        String file = System.getProperty(PROPERTY);
        try {
            if (file != null) {
                JSON.writeValue(new File(file), parts.get());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<Part> read(Path file) throws IOException {
        return List.of(JSON.readValue(file.toFile(), Part[].class));
    }
}
