package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tensormark.common.Digests;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;

/** Files in Git LFS, of which a commit holds only a pointer. */
public final class LargeFiles {
    private static final String POINTER = "version https://git-lfs.github.com/spec/";
    private static final int LONGEST_POINTER = 1024;

    private static final Pattern CONTENT = Pattern.compile("\\Aversion \\S+\\noid sha256:([0-9a-f]{64})\\nsize (\\d+)");

    private LargeFiles() {}

    /**
     * Puts content in place of a checkout's pointers: a copy from the user's store or working tree, or else from the repository's
     * server.  A pointer that the user's own tree has too is not fetched,
     * since they chose not to.
     *
     * @return the files that are still pointers
     */
    static List<String> fill(Path checkout, GitFolder repository, Path usersTree) throws IOException {
        List<String> pointers = pointersIn(checkout);
        if (pointers.isEmpty()) {
            return pointers;
        }
        Function<String, Path> store = repository.largeFiles();
        boolean anyToFetch = false;
        for (String file : pointers) {
            Path own = checkout.resolve(file);
            if (FileTrees.differ(own, usersTree.resolve(file))) {
                Optional<Path> content = contentOf(own, store, usersTree.resolve(file));
                boolean executable = Files.isExecutable(own);
                Files.delete(own);
                if (content.isPresent()) {
                    FileTrees.copy(content.get().toRealPath(), own);
                    own.toFile().setWritable(true);
                    own.toFile().setExecutable(executable);
                } else {
                    anyToFetch = true;
                }
            }
        }
        if (anyToFetch) {
            // This writes the missing files alone, and succeeds or not by whether others exist.
            Git.run(
                    checkout,
                    Map.of("GIT_LFS_SKIP_SMUDGE", "0", "GIT_LFS_SKIP_DOWNLOAD_ERRORS", "1"),
                    OutputStream.nullOutputStream(),
                    "-c",
                    Git.noHooks(checkout),
                    "-c",
                    "filter.lfs.process=git-lfs filter-process",
                    "-c",
                    "filter.lfs.required=false",
                    "checkout-index",
                    "--all",
                    "--quiet",
                    "--index");
            FileUtils.deleteDirectory(checkout.resolve(".git/lfs").toFile());
        }
        // The index still has the pointers' sizes, by which git would take the files for edited.
        Git.runIn(checkout, "-c", Git.noHooks(checkout), "read-tree", "HEAD");
        return pointersIn(checkout);
    }

    public static List<String> pointersIn(Path checkout) {
        return Listing.IN_LFS.here(checkout).stream()
                .filter(file -> isPointer(checkout.resolve(file)))
                .toList();
    }

    private static Optional<Path> contentOf(Path pointer, Function<String, Path> store, Path usersFile)
            throws IOException {
        Matcher wanted = CONTENT.matcher(Files.readString(pointer, ISO_8859_1));
        if (!wanted.find()) {
            return Optional.empty();
        }
        Predicate<Path> fits = file -> Files.isRegularFile(file)
                && String.valueOf(file.toFile().length()).equals(wanted.group(2));
        return Optional.of(store.apply(wanted.group(1)))
                .filter(fits)
                .or(() -> Optional.of(usersFile)
                        .filter(fits)
                        .filter(file -> Digests.sha256(file).equals(wanted.group(1))));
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
