package dev.tensormark.project;

import static java.util.stream.Collectors.joining;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Scratch;
import dev.tensormark.common.UserPaths;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/**
 * The files that a side's benchmarks see. Each host runs in a {@link Workspace} made from them, so these are never written to.
 *
 * @param usersTop the user's repository, or their working folder if that is in none
 * @param folder the working folder, relative to that
 * @param root what stands for {@code usersTop} on this side: its checkout, or for a jar {@code usersTop} itself
 * @param sources the files of a checkout before its build
 * @param extras further files, each used only where the side has none of that name
 * @param shared the paths under {@code usersTop} that the user wants linked, and not copied
 * @param absent the submodules and the files in Git LFS whose content the checkout lacks
 */
public record SideFiles(
        Path usersTop,
        String folder,
        Path root,
        Set<String> sources,
        List<Extra> extras,
        List<Path> shared,
        Set<String> absent) {
    private static final Pattern WORD = Pattern.compile("[^;=:,]*[./\\\\][^;=:,]*");

    /** Files and folders under a root. */
    record Extra(Path root, Collection<String> paths) {}

    /** For a side that was built elsewhere. */
    static SideFiles ofTheUser() {
        Path here = Path.of("").toAbsolutePath();
        Path top = Git.top().filter(here::startsWith).orElse(here);
        return new SideFiles(top, FileTrees.relative(top, here), top, Set.of(), List.of(), List.of(), Set.of());
    }

    /** The paths start in the working folder. */
    SideFiles sharing(List<Path> paths) {
        List<Path> fromTheTop = paths.stream()
                .map(path -> usersTop.relativize(
                        usersTop.resolve(folder).resolve(path).normalize()))
                .toList();
        return new SideFiles(usersTop, folder, root, sources, extras, fromTheTop, absent);
    }

    SideFiles with(List<Extra> others) {
        return new SideFiles(usersTop, folder, root, sources, others, shared, absent);
    }

    /** For a path from the top. */
    boolean shares(Path path) {
        return shared.stream().anyMatch(given -> given.toString().isEmpty() || path.startsWith(given));
    }

    /**
     * All that a workspace gets.
     *
     * @throws BadInputException if the user's files among them are too many or too large to copy */
    CopyPlan plan() throws IOException {
        CopyPlan plan = new CopyPlan(this).add(root, List.of(""));
        for (Extra extra : extras) {
            plan.add(extra.root, extra.paths);
        }
        return plan;
    }

    /** Changes a fresh checkout's links as a {@link CopyPlan} would, so that its build cannot write through one. */
    void redirectLinks() throws IOException {
        List<String> links;
        try (Stream<Path> all = Files.find(root, Integer.MAX_VALUE, (file, about) -> about.isSymbolicLink())) {
            links = all.map(link -> FileTrees.relative(root, link)).toList();
        }
        CopyPlan plan = new CopyPlan(this).add(root, links);
        for (String link : links) {
            Files.delete(root.resolve(link));
        }
        plan.writeInto(root);
    }

    /** Those of its sources that a JVM language's compiler reads. */
    public List<String> jvmSources() {
        return sources.stream().filter(BenchmarkSource.FILE.asMatchPredicate()).toList();
    }

    public boolean isCheckout() {
        return !root.equals(usersTop);
    }

    /** Where a workspace's file or folder comes from, by its path from the top: this side's own, or else the user's that it is given. */
    public Optional<Path> sourceOf(String path) {
        Stream<Path> given = extras.stream()
                .filter(extra -> extra.paths.stream().anyMatch(extraPath -> (path + "/").startsWith(extraPath + "/")))
                .map(Extra::root);
        return Stream.concat(Stream.of(root), given)
                .map(top -> top.resolve(path))
                .filter(Files::exists)
                .findFirst();
    }

    Path workingFolder() {
        return root.resolve(folder);
    }

    /** With the files that only the other side has. They never stand in for content that this side's checkout lacks. */
    SideFiles borrowingFrom(SideFiles other) throws IOException {
        List<String> lacking = changedIn(other).stream()
                .filter(file ->
                        Files.notExists(root.resolve(file)) && absent.stream().noneMatch(Path.of(file)::startsWith))
                .toList();
        return lacking.isEmpty()
                ? this
                : with(Stream.concat(Stream.of(new Extra(other.root, lacking)), extras.stream())
                        .toList());
    }

    /**
     * Those that differ or that one side lacks, among the files that git does not ignore.
     *
     * @throws BadInputException if one is only a pointer, which would be measured in place of its content
     */
    public List<String> changedIn(SideFiles other) throws IOException {
        if (root.equals(other.root)) {
            return List.of();
        }
        Set<String> all = new TreeSet<>();
        Stream.of(this, other)
                .forEach(side -> all.addAll(side.isCheckout() ? side.sources : Listing.VISIBLE.in(side.root)));
        List<String> changed = new ArrayList<>();
        for (String file : all) {
            if (FileTrees.differ(root.resolve(file), other.root.resolve(file))) {
                changed.add(file);
                if (LargeFiles.isPointer(root.resolve(file)) || LargeFiles.isPointer(other.root.resolve(file))) {
                    throw new BadInputException(
                            file + " differs between the sides, and one has only its Git LFS pointer."
                                    + " Install git-lfs, and run 'git lfs pull' and 'git lfs fetch' for both commits.");
                }
            }
        }
        return changed;
    }

    /** A parameter's value with the paths of this side's own files, for a check that runs in the user's folder. */
    public String locate(String value) {
        return !isCheckout()
                ? value
                : WORD.matcher(moved(value, root)).replaceAll(word -> {
                    File own = new File(workingFolder().toFile(), word.group());
                    return Matcher.quoteReplacement(
                            !new File(word.group()).isAbsolute() && own.exists() ? own.getPath() : word.group());
                });
    }

    /** Undoes {@link #locate}, with paths under the working folder made relative. */
    public String unlocate(String value) {
        String here = workingFolder() + File.separator;
        String top = root + File.separator;
        return !isCheckout()
                ? value
                : StringUtils.replaceEach(
                        value,
                        new String[] {here, UserPaths.withoutHome(here), top, UserPaths.withoutHome(top)},
                        new String[] {"", "", usersTop + File.separator, usersTop + File.separator});
    }

    /** The text with each absolute path into the user's tree, or into this side's checkout, leading into another tree. */
    String moved(String text, Path tree) {
        if (usersTop.getParent() == null) {
            return text;
        }
        String users = spellingsOfTop().map(Pattern::quote).collect(joining("|"));
        // The temporary folder may lie in the user's tree, and our own files there stay where they are.
        return text.replaceAll(
                "(?:(?<![^\\s'\"=:;,])|(?<=file://))(?:" + (isCheckout() ? Pattern.quote(root.toString()) + "|" : "")
                        + "(?:" + users + ")(?![^;,]*" + Scratch.PREFIX + "))(?=$|[/\\\\:;,'\"]|\\s+-)",
                Matcher.quoteReplacement(tree.toString()));
    }

    /** The shell's name for it may lead through a symbolic link. */
    private Stream<String> spellingsOfTop() {
        String shell = Strings.CS.removeEnd(StringUtils.defaultString(System.getenv("PWD")), "/" + folder);
        try {
            boolean same = !shell.isEmpty() && Files.isSameFile(Path.of(shell), usersTop);
            return Stream.of(
                    usersTop.toString(),
                    UserPaths.withoutHome(usersTop.toString()),
                    same ? shell : usersTop.toString());
        } catch (IOException stale) {
            return Stream.of(usersTop.toString(), UserPaths.withoutHome(usersTop.toString()));
        }
    }
}
