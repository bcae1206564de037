package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Scratch;
import dev.tensormark.common.Secrets;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.SystemUtils;
import org.jspecify.annotations.Nullable;

/** Makes sides of git refs and of the working tree in temporary folders, so that the user's own files and build are untouched. */
public final class GitBuilds {
    private final Path scratch;
    private final Recipe recipe;
    private final Consumer<String> progress;

    private final KeptBuilds kept = KeptBuilds.ofThisUser();
    /** As Maven and Gradle choose it. The forks run on it too, unless the build names another. */
    private final Path jdk = Path.of(StringUtils.defaultIfBlank(System.getenv("JAVA_HOME"), SystemUtils.JAVA_HOME));

    private @Nullable UsersTree found;

    /** What is read once from the user's own tree, so that all sides build the same modules and see the same data. */
    private record UsersTree(
            Path top, String folder, ModuleChoice choice, Set<String> ignored, Set<String> untracked) {}

    /** The recipe's paths are relative to the working folder, which may lie anywhere in its repository. */
    public GitBuilds(Scratch scratch, Recipe recipe, Consumer<String> progress) {
        this.scratch = scratch.path();
        this.recipe = recipe;
        this.progress = progress;
    }

    /** Untracked files belong to the working tree's change, so it gets only those that a parameter names. */
    public Modules ofRef(String ref) throws IOException {
        String commit = commitOf(ref);
        String given = String.join(" ", recipe.cases().params());
        String brief = commit.substring(0, 12);
        return side(
                (commit.startsWith(ref) && ref.length() >= 7 ? "commit " + brief : ref + " (" + brief + ")"),
                commit,
                recipe.afresh(),
                file -> given.contains(FilenameUtils.getName(file)));
    }

    /** For a comparison with other commits, so it gets the untracked files too. */
    public Modules ofCommit(Commit commit, boolean afresh) throws IOException {
        return side(commit.brief(), commit.id(), afresh || recipe.afresh(), file -> true);
    }

    /** With no change in it, it is its commit, and is built and kept as that. */
    public Modules ofWorkingTree() throws IOException {
        boolean clean = Git.runIn(
                        users().top,
                        // Git LFS would store each changed file in the user's repository, and install its hooks there.
                        "-c",
                        "lfs.storage=" + scratch.resolve("lfs"),
                        "-c",
                        Git.noHooks(scratch),
                        "--no-optional-locks",
                        "status",
                        "--porcelain",
                        "--untracked-files=normal",
                        "--ignore-submodules=none")
                .filter(String::isEmpty)
                .isPresent();
        return side("the working tree", clean ? commitOf("HEAD") : null, recipe.afresh(), file -> false);
    }

    private Modules side(String name, @Nullable String commit, boolean afresh, Predicate<String> getsUntracked)
            throws IOException {
        UsersTree users = users();
        Path tree = Files.createTempDirectory(scratch, "tree");
        SideFiles empty = filesIn(tree, users, Set.of(), Set.of());
        Set<String> absent = Set.of();
        if (commit == null) {
            Checkouts.ofWorkingTree(
                    users.top,
                    tree,
                    file -> empty.shares(users.top.relativize(file))
                            && users.untracked.contains(FileTrees.relative(users.top, file)));
        } else {
            absent = Checkouts.ofCommit(users.top, commit, tree);
        }
        SideFiles files = filesIn(tree, users, Listing.VISIBLE.in(tree), absent);
        Set<String> sources = files.sources();
        files.redirectLinks();
        String lent = lendIgnoredResources(files);
        List<BenchmarkModule> own = BenchmarkModule.allIn(tree);
        List<BenchmarkModule> wanted = recipe.command() == null ? users.choice.among(own, tree) : List.of();
        IOSupplier<Built> build = () -> build(name, tree, wanted);
        Built built = commit == null
                ? build.get()
                : buildOrRestore(name, tree, key(commit, sources + lent + absent, wanted), afresh, build);
        if (!recipe.cases().patterns().isEmpty()) {
            built = built.withSettings(Settings::withoutIncludes);
        }
        showSettings(built);
        List<String> extras = Stream.concat(
                        users.ignored.stream(),
                        users.untracked.stream().filter(getsUntracked.or(file -> files.shares(Path.of(file)))))
                .toList();
        Set<String> helpers = BenchmarkModule.helperClasses(
                Stream.concat(own.stream(), users.choice.ofTheUser().stream()).toList(), sources);
        Map<String, Side> sides = new TreeMap<>();
        built.modules()
                .forEach((folder, module) -> sides.put(
                        folder,
                        new Side(
                                name,
                                ClassPaths.join(module.classPath()),
                                requireNonNullElse(module.java(), Side.javaIn(jdk)),
                                List.of(),
                                extras.isEmpty() ? files : files.with(List.of(new SideFiles.Extra(users.top, extras))),
                                module.settings(),
                                helpers)));
        return new Modules(sides, users.choice.notBuilt(built, wanted));
    }

    private void showSettings(Built built) {
        built.modules().values().stream()
                .map(module -> String.join(" ", module.settings().arguments()))
                .filter(StringUtils::isNotEmpty)
                .distinct()
                .forEach(settings -> progress.accept("Its build's settings for JMH: " + Secrets.inText(settings)));
    }

    private Built buildOrRestore(String name, Path tree, String key, boolean afresh, IOSupplier<Built> build)
            throws IOException {
        Optional<Built> earlier = afresh ? Optional.empty() : kept.restore(key, tree);
        if (earlier.isPresent()) {
            progress.accept("Using the earlier build of " + name + ". --rebuild makes it again.");
            return earlier.get();
        }
        Map<Path, String> before = FileTrees.stamps(tree);
        Built built = build.get();
        try {
            kept.keep(
                    key,
                    built,
                    tree,
                    FileTrees.stamps(tree).entrySet().stream()
                            .filter(file -> !file.getValue().equals(before.get(file.getKey())))
                            .map(Map.Entry::getKey)
                            .toList());
        } catch (IOException e) {
            progress.accept(
                    "The build cannot be kept in " + kept.root() + ". TENSORMARK_CACHE_DIR names another folder.");
        }
        return built;
    }

    /** Paths in its settings are given as in the user's tree, from where each side leads them to its own files. */
    private Built build(String name, Path tree, List<BenchmarkModule> modules) throws IOException {
        UsersTree users = users();
        Project project = new Project(new BuildTools(name, tree, jdk, progress), users.folder, recipe);
        return (recipe.command() == null ? project.build(modules) : project.buildByTheUsersCommand(recipe.command()))
                .withSettings(settings -> settings.map(text -> text.replace(tree.toString(), users.top.toString())));
    }

    private SideFiles filesIn(Path tree, UsersTree users, Set<String> sources, Set<String> absent) {
        return new SideFiles(users.top, users.folder, tree, sources, List.of(), List.of(), absent)
                .sharing(recipe.shared());
    }

    /** Downloaded data that is packaged as a resource must be there for the build. Returns what tells its state. */
    private String lendIgnoredResources(SideFiles files) throws IOException {
        UsersTree users = users();
        List<String> resources = users.ignored.stream()
                .filter(path -> path.matches("(.*/)?src/[^/]+/resources(/.*)?"))
                .toList();
        new CopyPlan(files).add(users.top, resources).writeInto(files.root());
        Map<Path, String> lent = new TreeMap<>();
        for (String path : resources) {
            lent.putAll(FileTrees.stamps(users.top.resolve(path)));
        }
        return lent.toString();
    }

    /** Of all that a build depends on and that is known beforehand. */
    private String key(String commit, String files, List<BenchmarkModule> modules) throws IOException {
        Path home = Path.of(SystemUtils.USER_HOME);
        Path gradle = Path.of(StringUtils.defaultIfBlank(
                System.getenv("GRADLE_USER_HOME"), home.resolve(".gradle").toString()));
        List<@Nullable Object> parts = new ArrayList<>(Arrays.asList(
                commit,
                files,
                users().top,
                users().folder,
                modules.stream().map(BenchmarkModule::path).toList(),
                recipe.command(),
                recipe.arguments(),
                recipe.jar(),
                recipe.classPath(),
                jdk));
        for (Path settings : List.of(
                jdk.resolve("release"),
                home.resolve(".m2/settings.xml"),
                home.resolve(".m2/toolchains.xml"),
                gradle.resolve("gradle.properties"))) {
            parts.add(Files.exists(settings) ? Files.readString(settings, ISO_8859_1) : "");
        }
        new TreeMap<>(System.getenv())
                .entrySet().stream()
                        .filter(variable ->
                                variable.getKey().matches("(MAVEN|GRADLE)_(OPTS|ARGS)|ORG_GRADLE_PROJECT_.*"))
                        .forEach(parts::add);
        return DigestUtils.sha256Hex(parts.toString()).substring(0, 32);
    }

    private UsersTree users() throws IOException {
        if (found == null) {
            if (recipe.jar() != null && new File(recipe.jar()).isAbsolute()) {
                throw new BadInputException(
                        "For a commit that is built, --jar is a path within the project, such as target/benchmarks.jar.");
            }
            Path top = top();
            String folder = FileTrees.relative(top, Path.of("").toRealPath());
            ModuleChoice choice = new ModuleChoice(recipe, folder, BenchmarkModule.allIn(top));
            choice.check();
            found = new UsersTree(top, folder, choice, Listing.IGNORED.in(top), Listing.UNTRACKED.in(top));
            // Files that are too large to copy are refused now, and not after the builds.
            new CopyPlan(filesIn(scratch, found, Set.of(), Set.of()))
                    .add(top, found.ignored)
                    .add(top, found.untracked);
        }
        return found;
    }

    /** Whether a ref has benchmarks in more than one module. */
    public static boolean hasSeveralModules(String ref, Scratch scratch) throws IOException {
        Path tree = Files.createTempDirectory(scratch.path(), "tree");
        Checkouts.ofCommit(top(), commitOf(ref), tree);
        return BenchmarkModule.runnable(BenchmarkModule.allIn(tree)).size() > 1;
    }

    static String commitOf(String ref) {
        top();
        return Git.run("rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}")
                .orElseThrow(() -> new BadInputException(
                        "'" + ref + "' is no branch, tag or commit here. In a shallow clone, fetch it first."))
                .strip();
    }

    static Path top() {
        return Git.top()
                .orElseThrow(() -> new BadInputException(
                        "Building a commit needs git, and must be run in a git repository that you own."));
    }
}
