package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** Reads one of the user's files as a ref has it, with no checkout. */
public final class FileAtRef {
    private static final int MOST_LINKS = 40;

    private FileAtRef() {}

    /** Saves that version in a folder. Nothing if the ref has none, or the file lies outside the repository. */
    public static Optional<Path> save(String ref, Path file, Path folder) throws IOException {
        Path top = GitBuilds.top();
        Path place = file.toAbsolutePath().normalize();
        Optional<byte[]> content = read(
                top,
                GitBuilds.commitOf(ref),
                !place.startsWith(top) && Files.exists(place) ? place.toRealPath() : place,
                MOST_LINKS);
        return content.isEmpty()
                ? Optional.empty()
                : Optional.of(Files.write(Files.createTempFile(folder, "base", ""), content.get()));
    }

    /** Follows the commit's own links and submodules on the way to the file. */
    private static Optional<byte[]> read(Path top, String commit, Path file, int linksLeft) throws IOException {
        if (!file.startsWith(top) || linksLeft == 0) {
            return Optional.empty();
        }
        Path part = top;
        for (Path name : top.relativize(file)) {
            part = part.resolve(name);
            List<String> entry = Git.list(
                    top, "--literal-pathspecs", "ls-tree", "-z", commit, "--", "./" + FileTrees.relative(top, part));
            if (entry.isEmpty()) {
                // An ignored link may lead to a tracked file.
                return Files.isSymbolicLink(part) && Files.exists(file)
                        ? read(top, commit, file.toRealPath(), linksLeft - 1)
                        : Optional.empty();
            }
            String[] fields = StringUtils.split(entry.get(0));
            switch (fields[0]) {
                case "040000" -> {}
                case "160000" -> {
                    return Listing.isRepository(part) ? read(part, fields[2], file, linksLeft) : Optional.empty();
                }
                case "120000" -> {
                    Path target = part.resolveSibling(new String(Git.blob(top, fields[2]), UTF_8));
                    return read(
                            top, commit, target.resolve(part.relativize(file)).normalize(), linksLeft - 1);
                }
                default -> {
                    return part.equals(file) ? Optional.of(Git.blob(top, fields[2])) : Optional.empty();
                }
            }
        }
        return Optional.empty();
    }
}
