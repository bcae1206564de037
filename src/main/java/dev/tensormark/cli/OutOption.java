package dev.tensormark.cli;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.BadInputException;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.layout.FileSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The folder in which {@code ab} or {@code bisect} saves its outcome. An earlier outcome is never replaced. */
public final class OutOption {
    private final FileSet files;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description =
                    "Also save the answer in this folder, in every format but text. ab saves after each case, with recordings for replay.")
    @Nullable
    Path folder;

    public OutOption(FileSet files) {
        this.files = files;
    }

    /** Refuses a folder that cannot take the files, before any time is spent. */
    public void check(Predicate<Path> alsoRefused) throws IOException {
        if (folder != null) {
            if (files.pathsIn(folder).anyMatch(Files::isRegularFile) || alsoRefused.test(folder)) {
                throw new BadInputException(folder + " already holds results. Give --out another folder.");
            }
            AtomicFiles.checkWritable(folder);
        }
    }

    public void save(Document document) throws IOException {
        if (folder != null) {
            files.write(folder, document);
        }
    }
}
