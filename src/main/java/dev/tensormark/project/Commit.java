package dev.tensormark.project;

import dev.tensormark.common.BadInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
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

    /**
     * A line of a commit's message, after its key.
     *
     * @param isNew whether the commit is provably no part of the base
     */
    public record Trailer(String commit, String value, boolean isNew) {}

    /** Those with this key in the commits that the head has and the ref seems to lack, wherever in the message: squashing moves and indents them. */
    public static List<Trailer> trailersSince(String ref, String head, String key) {
        String base = GitBuilds.commitOf(ref);
        List<Trailer> found = trailers(base + ".." + head, key);
        if (found.isEmpty()) {
            return found;
        }
        boolean related = Git.run("merge-base", base, head).isPresent();
        List<String> cuts = whereTheHistoryIsCut(base);

        return found.stream()
                // A branch that was squashed or rebased into the base still has its own commits.
                .filter(trailer -> trailers(trailer.commit + ".." + base, key).stream()
                        .noneMatch(merged -> merged.value.equals(trailer.value)))
                .map(trailer -> new Trailer(
                        trailer.commit.substring(0, 12),
                        trailer.value,
                        // A commit that comes after every cut cannot lie in the history that they hide.
                        related
                                && cuts.stream()
                                        .allMatch(cut -> Git.run("merge-base", "--is-ancestor", cut, trailer.commit)
                                                .isPresent())))
                .toList();
    }

    private static List<Trailer> trailers(String range, String key) {
        Pattern line = Pattern.compile("(?im)^[ \\t*>-]*" + Pattern.quote(key) + "[ \\t]*:(.*)$");
        return Git.list(Path.of("").toAbsolutePath(), "log", "-z", "--no-show-signature", "--format=%H%n%B", range)
                .stream()
                .flatMap(message -> line.matcher(message)
                        .results()
                        .map(found -> new Trailer(
                                StringUtils.substringBefore(message, '\n'),
                                found.group(1).strip(),
                                false)))
                .toList();
    }

    /** The ancestors of a commit that have parents which a shallow clone leaves out. */
    private static List<String> whereTheHistoryIsCut(String commit) {
        return log("--max-parents=0", commit).stream()
                .map(Commit::id)
                .filter(root -> Git.run("cat-file", "commit", root)
                        .map(text -> StringUtils.substringBefore(text, "\n\n").contains("\nparent "))
                        .orElse(true))
                .toList();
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
