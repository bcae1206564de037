package dev.tensormark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Digests;
import dev.tensormark.common.JsonFiles;
import dev.tensormark.common.StoredJson;
import dev.tensormark.common.UnreadableFileException;
import dev.tensormark.common.UserPaths;
import dev.tensormark.result.RunFolder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Where {@code report --out} writes. It replaces only its own report, unedited, of data that still exists. A note in the cache
 * folder tells which that is. Another report is moved aside, and any other file is refused.
 */
final class ReportFile {
    private static final int FORMAT_VERSION = 1;
    private static final int HEAD_LENGTH = 4096;
    private static final Pattern LOOKS_LIKE_A_REPORT = Pattern.compile(
            "(?s)# (Tensormark report\n|Benchmark gate[.\n])|.*<title>(Tensormark|Benchmark gate)|\\{\\s*\"(cases|shifts)\" : \\[|benchmark,mode,");

    private final Path file;
    private final Path noteFile;
    private final @Nullable Note note;

    /** {@code data} maps each source file to its digest, which also identifies it after a move. */
    private record Note(int formatVersion, String sha256, Map<String, String> data) {}

    /** Refuses a file that must not be replaced or moved. */
    ReportFile(Path file) throws IOException {
        this.file = file;
        noteFile = UserPaths.cacheFolder()
                .resolve("reports")
                .resolve(DigestUtils.sha256Hex(file.toAbsolutePath().normalize().toString())
                                .substring(0, 32) + ".json");
        note = readNote();
        if (!holdsSomething() || isAsWritten()) {
            return;
        }
        try (InputStream in = Files.newInputStream(file)) {
            if (!LOOKS_LIKE_A_REPORT
                    .matcher(new String(in.readNBytes(HEAD_LENGTH), UTF_8))
                    .lookingAt()) {
                throw new BadInputException(
                        file
                                + " holds results, or something else than a report, and would be lost. Give --out another path.");
            }
        }
    }

    /** The sources are the run folders and files that the text was made from. */
    void write(String text, List<Path> sources, Consumer<String> progress) throws IOException {
        Map<String, String> data = new TreeMap<>();
        for (Path source : sources) {
            RunFolder run = new RunFolder(source);
            Path stored =
                    Files.isDirectory(source) ? (Files.exists(run.jmhJson()) ? run.jmhJson() : run.runJson()) : source;
            data.put(stored.toAbsolutePath().toString(), stamp(stored));
        }
        String digest = DigestUtils.sha256Hex(text);
        boolean canBeMadeAgain = note != null
                && isAsWritten()
                && note.data.entrySet().stream()
                        .allMatch(entry -> data.containsValue(entry.getValue())
                                || stamp(Path.of(entry.getKey())).equals(entry.getValue()));
        if (holdsSomething() && !canBeMadeAgain && !Digests.sha256(file).equals(digest)) {
            progress.accept("Moved the earlier report to " + AtomicFiles.moveAside(file.toRealPath()) + ".");
        }
        AtomicFiles.write(
                Files.isSymbolicLink(file) && Files.notExists(file)
                        ? file.resolveSibling(Files.readSymbolicLink(file))
                        : file,
                text);
        try {
            AtomicFiles.write(
                    noteFile, JsonFiles.mapper().build().writeValueAsBytes(new Note(FORMAT_VERSION, digest, data)));
        } catch (IOException noCache) {
            // The next report then moves this one aside.
        }
    }

    private boolean holdsSomething() throws IOException {
        return Files.isRegularFile(file) && Files.size(file) > 0;
    }

    private boolean isAsWritten() {
        return note != null && Files.isRegularFile(file) && Digests.sha256(file).equals(note.sha256);
    }

    private @Nullable Note readNote() {
        try {
            Note found = StoredJson.readVersioned(noteFile, Note.class, FORMAT_VERSION, "");
            return found.data == null ? null : found;
        } catch (UnreadableFileException none) {
            return null;
        }
    }

    private static String stamp(Path data) {
        return Files.isRegularFile(data) ? Digests.sha256(data) : "gone";
    }
}
