package dev.tensormark.project;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Which build of Tensormark is running, as Maven recorded it. */
public final class ThisBuild {

    private ThisBuild() {}

    public static String version() {
        return stamped("version");
    }

    /** With {@code -dirty} after uncommitted changes; null if it was built without git. */
    public static @Nullable String commit() {
        String commit = stamped("commit");
        return commit.matches("[0-9a-f]{40,}(-dirty)?") ? commit : null;
    }

    private static String stamped(String key) {
        try (InputStream in = requireNonNull(ThisBuild.class.getResourceAsStream("build.properties"))) {
            Properties properties = new Properties();
            properties.load(in);
            return properties.getProperty(key, "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
