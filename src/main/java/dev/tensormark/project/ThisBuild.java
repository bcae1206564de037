package dev.tensormark.project;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Which build of Tensormark is running. */
public final class ThisBuild {
    private static final String FILE = "build.properties";

    private ThisBuild() {}

    public static String version() {
        return stamped("version");
    }

    /** With {@code -dirty} after uncommitted changes; null if it was built without git. */
    public static @Nullable String commit() {
        String commit = stamped("commit");
        return commit.matches("[0-9a-f]{40,}(-dirty)?") ? commit : null;
    }

    /** Records the project's commit among its compiled classes. A missing git or repository records none. */
    public static void stamp(Path project, Path classes) throws IOException {
        // Without the check, git would describe some other repository above the project.
        Optional<String> commit = Files.exists(project.resolve(".git"))
                ? Git.run("-C", project.toString(), "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*")
                : Optional.empty();
        Path file = classes.resolve(ThisBuild.class.getPackageName().replace('.', '/'))
                .resolve(FILE);
        Files.writeString(
                file, "version=" + version() + "\ncommit=" + commit.orElse("").strip() + "\n");
    }

    private static String stamped(String key) {
        try (InputStream in = requireNonNull(ThisBuild.class.getResourceAsStream(FILE))) {
            Properties properties = new Properties();
            properties.load(in);
            return properties.getProperty(key, "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
