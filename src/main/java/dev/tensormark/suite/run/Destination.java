package dev.tensormark.suite.run;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.BadInputException;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The folder that a run goes to. No earlier result is ever overwritten.
 *
 * @param chosen whether the user named the folder
 */
public record Destination(RunFolder folder, boolean chosen) {
    /** The source scripts write files of these names too. */
    private static final String SCRIPT_FILES =
            "benchmark_map_filter\\.json|dump-times_.*\\.csv|figure-parity-times\\.png";

    /** The named folder, or {@code results/latest} for null. */
    public static Destination of(@Nullable Path out) {
        return new Destination(new RunFolder(out == null ? Path.of("results", "latest") : out), out != null);
    }

    public boolean holdsRun() {
        return Files.exists(folder.runJson());
    }

    /** Makes room for a new run: the default folder's last run is moved aside, and a named folder's is refused. */
    void clear(Consumer<String> progress) throws IOException {
        Path path = folder.path();
        if (Files.exists(path) && !Files.isDirectory(path)) {
            throw new BadInputException(path + " is a file. Give --out a new or empty folder.");
        }
        if (folder.holdsResults()
                || (Files.exists(path)
                        && Results.children(path).stream()
                                .anyMatch(file ->
                                        String.valueOf(file.getFileName()).matches(SCRIPT_FILES)))) {
            if (chosen) {
                throw new BadInputException(path + " already holds results. Give --out another folder, or add --resume"
                        + " to finish a run that was cut short.");
            }
            progress.accept("Moved the earlier run from " + path + " to "
                    + Files.move(path, AtomicFiles.freeName(path, "", "")) + ".");
        }
        AtomicFiles.checkWritable(path);
    }
}
