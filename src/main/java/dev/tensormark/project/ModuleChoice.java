package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * Chooses the modules to build in each checkout. A checkout's own sources count, so that a module which a change removes is reported as missing.
 *
 * @param workingFolder from the top of the repository
 * @param ofTheUser the modules of the user's own tree. A pattern that matches there chooses the module in every checkout.
 */
record ModuleChoice(Recipe recipe, String workingFolder, List<BenchmarkModule> ofTheUser) {
    private static final Pattern USUAL_JAR = Pattern.compile(
            "(?s)(?=.*(shade|assembly)-plugin).*(<(finalName|uberjar\\.name)>benchmarks<|benchmarks\\.jar<)");

    /** Refuses a {@code --module} that the user's tree lacks. */
    void check() {
        List<BenchmarkModule> all = inReach(ofTheUser);
        for (String name : recipe.modules()) {
            if (!all.isEmpty() && named(name, all).isEmpty()) {
                throw new BadInputException(Values.unknown(
                        "module with benchmarks",
                        name,
                        all.stream().map(this::shown).toList()));
            }
        }
    }

    /** Empty if the checkout has none of those that are wanted. */
    List<BenchmarkModule> among(List<BenchmarkModule> own, Path tree) throws IOException {
        Path here = tree.resolve(workingFolder);
        Path pom = here.resolve("pom.xml");
        if (recipe.jar() != null && Files.exists(pom)) {
            Path jar = here.resolve(StringUtils.substringBefore(recipe.jar().replace('?', '*'), '*'))
                    .normalize();
            return List.of(BenchmarkModule.at(
                    FileTrees.upward(jar, tree)
                            .filter(folder -> Files.exists(folder.resolve("pom.xml")))
                            .findFirst()
                            .orElse(here),
                    own,
                    tree));
        }
        // Benchmarks that the build generates show in no source.
        if (recipe.modules().isEmpty() && ((own.isEmpty() && ofTheUser.isEmpty()) || makesTheUsualJar(pom))) {
            return List.of(BenchmarkModule.at(here, own, tree));
        }
        List<BenchmarkModule> all = inReach(own);
        return matching(
                recipe.modules().isEmpty()
                        ? BenchmarkModule.runnable(all)
                        : recipe.modules().stream()
                                .flatMap(name -> named(name, all).stream())
                                .distinct()
                                .toList());
    }

    /** The source files of the wanted benchmarks that the build has not listed. What the user names with --jar or --cp is all that they want. */
    List<String> notBuilt(Built built, List<BenchmarkModule> wanted) throws IOException {
        List<Pattern> patterns = recipe.cases().compiledPatterns();
        Set<String> files = new TreeSet<>();
        for (BenchmarkModule module :
                recipe.jar() == null && recipe.classPath() == null ? wanted : List.<BenchmarkModule>of()) {
            Built.Benchmarks made = built.modules().get(module.path());
            module.notListedOn(made == null ? List.of() : made.classPath()).stream()
                    .filter(source -> patterns.isEmpty() || patterns.stream().anyMatch(source::mayMatch))
                    .forEach(source -> files.add(source.path()));
        }
        return List.copyOf(files);
    }

    /** As JMH's archetype does. That jar is what the project's authors run. */
    private static boolean makesTheUsualJar(Path pom) throws IOException {
        return Files.exists(pom)
                && USUAL_JAR.matcher(Files.readString(pom, ISO_8859_1)).lookingAt()
                && Pom.read(pom).filter(Pom::isAggregator).isEmpty();
    }

    /** Those under the working folder, or all if the user has none there. */
    private List<BenchmarkModule> inReach(List<BenchmarkModule> modules) {
        Predicate<BenchmarkModule> isNear = module -> !shown(module).startsWith("..");
        return ofTheUser.stream().anyMatch(isNear)
                ? modules.stream().filter(isNear).toList()
                : modules;
    }

    private List<BenchmarkModule> named(String given, List<BenchmarkModule> all) {
        String name =
                FilenameUtils.separatorsToUnix(given.strip()).replace(':', '/').replaceAll("^\\.?/|/$", "");
        boolean isAPath =
                Stream.concat(ofTheUser.stream(), all.stream()).map(this::shown).anyMatch(name::equals);
        return all.stream()
                .filter(module -> isAPath ? shown(module).equals(name) : ("/" + module.path()).endsWith("/" + name))
                .toList();
    }

    /** A pattern that matches no source may name a class that the build generates, which could be in any module. */
    private List<BenchmarkModule> matching(List<BenchmarkModule> all) {
        List<BenchmarkModule> known =
                Stream.concat(inReach(ofTheUser).stream(), all.stream()).toList();
        List<Set<String>> byPattern = recipe.cases().compiledPatterns().stream()
                .map(pattern -> known.stream()
                        .filter(module -> module.sources().stream().anyMatch(source -> source.mayMatch(pattern)))
                        .map(BenchmarkModule::path)
                        .collect(Collectors.toSet()))
                .toList();
        List<BenchmarkModule> matched = all.stream()
                .filter(module -> byPattern.stream().anyMatch(paths -> paths.contains(module.path())))
                .toList();
        return matched.isEmpty() || byPattern.stream().anyMatch(Set::isEmpty) ? all : matched;
    }

    private String shown(BenchmarkModule module) {
        return StringUtils.defaultIfEmpty(FileTrees.relative(Path.of(workingFolder), Path.of(module.path())), ".");
    }
}
