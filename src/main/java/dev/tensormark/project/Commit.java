package dev.tensormark.project;

import dev.tensormark.common.BadInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;

/** A commit of the repository that holds the working folder. Its id is the full hash. */
public record Commit(String id, List<String> parents, String subject) {
    private static final int MAX_COMMITS = 1_000_000;

    /** The one that a branch, a tag or a hash names. */
    public static Commit of(String ref) {
        return log("-1", GitBuilds.commitOf(ref)).get(0);
    }

    /** From an ancestor to this one along first parents, oldest first. The ancestor may lie on a branch that was merged since. */
    public List<Commit> lineFrom(Commit ancestor) {
        if (equals(ancestor)
                || Git.run("merge-base", "--is-ancestor", ancestor.id, id).isEmpty()) {
            throw new BadInputException(ancestor.brief() + " is no ancestor of " + brief()
                    + ". Give --good an earlier commit of the same history; in a shallow clone, fetch it first.");
        }
        List<Commit> line = new ArrayList<>(List.of(ancestor));
        line.addAll(log("--first-parent", "--reverse", "--max-count=" + MAX_COMMITS, ancestor.id + ".." + id));
        return line;
    }

    /** For a merge, the line of each branch that it brought in, from where that left the first parent's history. */
    public List<List<Commit>> mergedLines() {
        return parents.stream()
                .skip(1)
                .flatMap(parent -> Git.run("merge-base", parents.get(0), parent)
                        .map(String::strip)
                        .filter(fork -> !fork.equals(parent))
                        .map(fork -> of(parent).lineFrom(of(fork)))
                        .stream())
                .toList();
    }

    /** A line of a commit's message, after its key. */
    public record Trailer(String commit, String value) {}

    /** Those with this key in the commits that HEAD has and the ref lacks, wherever in the message: squashing moves and indents them. */
    public static List<Trailer> trailersSince(String ref, String key) {
        Pattern line = Pattern.compile("(?im)^[ \\t*>-]*" + Pattern.quote(key) + "[ \\t]*:(.*)$");
        return Git.list(
                        Path.of("").toAbsolutePath(),
                        "log",
                        "-z",
                        "--no-show-signature",
                        "--format=%H%n%B",
                        GitBuilds.commitOf(ref) + "..HEAD")
                .stream()
                .flatMap(message -> line.matcher(message)
                        .results()
                        .map(found -> new Trailer(
                                message.substring(0, 12), found.group(1).strip())))
                .toList();
    }

    /** Whether the working tree has another version of a file at the repository's top than the ref has. */
    public static boolean hasChangedSince(String ref, String file) {
        Optional<String> before = Git.run("rev-parse", "--verify", "--quiet", GitBuilds.commitOf(ref) + ":" + file);
        return !before.equals(Git.top().flatMap(top -> Git.runIn(top, "hash-object", "--", file)));
    }

    /** Those of these hashes, whole or cut short, that are commits in the folder's repository, oldest first. */
    public static List<String> inOrder(Collection<String> hashes, Path folder) {
        Set<String> left = new HashSet<>(hashes);
        Set<Integer> lengths = hashes.stream().map(String::length).collect(Collectors.toSet());
        List<String> command = new ArrayList<>(
                List.of("rev-list", "--topo-order", "--reverse", "--ignore-missing", "--max-count=" + MAX_COMMITS));
        hashes.forEach(hash -> command.add(hash + "^{commit}"));
        return hashes.isEmpty()
                ? List.of()
                : Git.runIn(folder, command.toArray(String[]::new)).stream()
                        .flatMap(String::lines)
                        .flatMap(id -> lengths.stream().map(length -> StringUtils.left(id, length)))
                        .filter(left::remove)
                        .toList();
    }

    public String brief() {
        return id.substring(0, 12);
    }

    @Override
    public String toString() {
        return brief() + " (" + StringUtils.abbreviate(subject, 72) + ")";
    }

    private static List<Commit> log(String... which) {
        String printed = Git.run(ArrayUtils.insert(0, which, "rev-list", "--format=%H%x00%P%x00%s"))
                .orElseThrow(() -> new BadInputException("git rev-list failed. Check that it works by hand."));
        return Stream.of(printed.split("\n"))
                .map(line -> line.split("\0", -1))
                .filter(fields -> fields.length == 3)
                .map(fields -> new Commit(fields[0], List.of(StringUtils.split(fields[1])), fields[2]))
                .toList();
    }
}
