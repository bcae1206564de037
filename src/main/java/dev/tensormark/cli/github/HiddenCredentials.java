package dev.tensormark.cli.github;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tensormark.project.Git;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;

/**
 * Takes the credentials that a job's checkouts have left out of git's files, where the code under test could read them. They are
 * held in memory alone, and closing puts them back for the job's later steps.
 */
public final class HiddenCredentials implements AutoCloseable {
    /** The header that {@code actions/checkout} sets, and a name or a password in an address. */
    private static final Pattern CREDENTIAL =
            Pattern.compile("(?im)^\\s*extraheader\\s*=.*$|(?<=http://|https://)[^/@\\s]+@");

    /** As {@code actions/checkout} names the file of its {@code ssh-key}. */
    private static final Pattern SSH_KEY = Pattern.compile("-i \\\\?\"\\$RUNNER_TEMP/([\\w-]+)");

    /** How far below the workspace a job's other checkouts are looked for. */
    private static final int DEEPEST_CHECKOUT = 3;

    private final Map<Path, byte[]> originals = new HashMap<>();

    public HiddenCredentials(Event event) throws IOException {
        Path temporary = Path.of(event.variable("RUNNER_TEMP"));
        for (Path file : settingsFiles(temporary, event)) {
            String text = Files.readString(file, ISO_8859_1);
            replace(file, CREDENTIAL.matcher(text).replaceAll(""));
            for (MatchResult key : SSH_KEY.matcher(text).results().toList()) {
                replace(temporary.resolve(key.group(1)), "");
            }
        }
    }

    private static List<Path> settingsFiles(Path temporary, Event event) {
        // In a container job, HOME is not the JVM's user.home.
        Path home = Path.of(event.variable("HOME"));
        List<Path> files =
                new ArrayList<>(List.of(home.resolve(".git-credentials"), home.resolve(".config/git/credentials")));
        // From its version 6, actions/checkout keeps the header in a file of its own.
        children(temporary)
                .filter(file -> String.valueOf(file.getFileName()).startsWith("git-credentials-"))
                .forEach(files::add);
        folders(Path.of(event.variable("GITHUB_WORKSPACE")), DEEPEST_CHECKOUT)
                .forEach(folder -> files.addAll(Git.settingsFilesOf(folder)));
        return files.stream().filter(Files::isRegularFile).distinct().toList();
    }

    private static Stream<Path> folders(Path top, int depth) {
        return Stream.concat(
                Stream.of(top),
                depth == 0
                        ? Stream.empty()
                        : children(top).filter(Files::isDirectory).flatMap(child -> folders(child, depth - 1)));
    }

    private static Stream<Path> children(Path folder) {
        return Stream.of(ArrayUtils.nullToEmpty(folder.toFile().listFiles(), File[].class))
                .map(File::toPath);
    }

    private void replace(Path file, String text) throws IOException {
        if (Files.exists(file) && !Files.readString(file, ISO_8859_1).equals(text)) {
            originals.putIfAbsent(file, Files.readAllBytes(file));
            Files.writeString(file, text, ISO_8859_1);
        }
    }

    @Override
    public void close() throws IOException {
        for (Map.Entry<Path, byte[]> original : originals.entrySet()) {
            Files.write(original.getKey(), original.getValue());
        }
    }
}
