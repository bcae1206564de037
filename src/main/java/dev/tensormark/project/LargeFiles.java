package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Files in Git LFS, of which a commit holds only a pointer. */
final class LargeFiles {
    private static final String POINTER = "version https://git-lfs.github.com/spec/";
    private static final int LONGEST_POINTER = 1024;

    private LargeFiles() {}

    /**
     * Puts content in place of a checkout's pointers, from the local store or else from the repository's server. A pointer that
     * the user's own tree has too stays, since they chose not to fetch that file. So does one whose content cannot be had.
     */
    static void fill(Path checkout, Path usersTree, String config) throws IOException {
        boolean any = false;
        for (String file : Listing.IN_LFS.here(checkout)) {
            if (isPointer(checkout.resolve(file))
                    && FileTrees.differ(checkout.resolve(file), usersTree.resolve(file))) {
                Files.delete(checkout.resolve(file));
                any = true;
            }
        }
        if (any) {
            // This writes the missing files alone, and succeeds or not by whether others exist.
            Git.run(
                    checkout,
                    Map.of("GIT_LFS_SKIP_SMUDGE", "0", "GIT_LFS_SKIP_DOWNLOAD_ERRORS", "1"),
                    OutputStream.nullOutputStream(),
                    "-c",
                    config,
                    "-c",
                    "filter.lfs.process=git-lfs filter-process",
                    "-c",
                    "filter.lfs.required=false",
                    "checkout-index",
                    "--all",
                    "--quiet",
                    "--index");
        }
    }

    static boolean isPointer(Path file) {
        try {
            return Files.isRegularFile(file)
                    && Files.size(file) < LONGEST_POINTER
                    && Files.readString(file, ISO_8859_1).startsWith(POINTER);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
