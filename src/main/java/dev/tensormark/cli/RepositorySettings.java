package dev.tensormark.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.Scratch;
import dev.tensormark.plan.ProfileReader;
import dev.tensormark.project.FileAtRef;
import dev.tensormark.project.Git;
import dev.tensormark.project.GitBuilds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParseResult;

/** The defaults that a repository gives the gate's options, so that a laptop and CI agree. */
record RepositorySettings(Path top, ParseResult given, Supplier<CommandLine> parser) {
    static final String FILE_NAME = ".tensormark.properties";

    /** A flag of one of these groups replaces all of the group's settings, since they exclude each other. */
    static final List<String> BUILD = List.of("module", "build", "jar", "cp");

    static final List<String> STRICTNESS = List.of("strict", "suspects-only", "allow-undecided");

    private static final Set<String> COMMANDS = Set.of("ab", "bisect", "compare");

    /** The rules that the change under test sets and the base does not. They count only where they are stricter. */
    record Proposal(@Nullable String profile, List<String> caseThresholds, List<String> warnings) {
        static final Proposal NONE = new Proposal(null, List.of(), List.of());
    }

    /** A command line with the settings that it does not give itself. */
    record Applied(List<String> words, Proposal proposal) {}

    /** The parser is asked for anew each time. */
    static Applied addTo(String[] words, Supplier<CommandLine> parser) throws IOException {
        Applied asGiven = new Applied(List.of(words), Proposal.NONE);
        Optional<Path> top = words.length > 0 && COMMANDS.contains(words[0]) ? Git.top() : Optional.empty();
        if (top.isEmpty()) {
            return asGiven;
        }
        ParseResult given;
        try {
            given = requireNonNull(parser.get().parseArgs(words).subcommand());
        } catch (CommandLine.ParameterException reportedByTheRealParse) {
            return asGiven;
        }
        if (given.isUsageHelpRequested()) {
            return asGiven;
        }
        Path file = top.get().resolve(FILE_NAME);
        SettingsText own = SettingsText.read(Optional.of(file).filter(Files::exists), file.toString());
        RepositorySettings settings = new RepositorySettings(top.get(), given, parser);
        String baseRef = given.matchedOptionValue("--base-ref", "");
        if (baseRef.isEmpty()) {
            return new Applied(settings.added(own, words), Proposal.NONE);
        }
        try (Scratch scratch = new Scratch()) {
            return settings.apply(
                    SettingsText.read(FileAtRef.save(baseRef, file, scratch.path()), baseRef + ":" + FILE_NAME),
                    own,
                    words,
                    () -> Uncheck.get(() -> GitBuilds.hasSeveralModules(baseRef, scratch)));
        }
    }

    /** For a change, which may have edited the base's settings. */
    Applied apply(SettingsText base, SettingsText change, String[] words, BooleanSupplier hasSeveralModules) {
        // The change's own file must be sound too, or it would break the gate once it is merged.
        List<String> asChanged = added(change, words);
        if (base.values().equals(change.values())) {
            return new Applied(asChanged, Proposal.NONE);
        }
        SettingsText inForce = SettingsInForce.of(base, change, hasSeveralModules);
        Predicate<String> isOverruled = key -> applies(key) && !inForce.get(key).equals(change.get(key));
        String overruled = SettingsText.KEYS.stream()
                .filter(isOverruled)
                .map(key -> key + " (" + (inForce.get(key).isEmpty() ? "not set" : String.join(", ", inForce.get(key)))
                        + ")")
                .collect(joining(", "));
        return new Applied(
                added(inForce, words),
                new Proposal(
                        change.get("profile").stream()
                                .filter(name -> isOverruled.test("profile"))
                                .map(name -> located("profile", name, change))
                                .findFirst()
                                .orElse(null),
                        isOverruled.test("case-threshold") ? change.get("case-threshold") : List.of(),
                        List.of(
                                "This change edits " + FILE_NAME + "."
                                        + (overruled.isEmpty()
                                                ? ""
                                                : " A change cannot loosen its own rules, so the base's values count for "
                                                        + overruled
                                                        + ". The new ones apply once they are in the base, or when given as flags."))));
    }

    private List<String> added(SettingsText settings, String[] words) {
        String[] all = words;
        for (Map.Entry<String, List<String>> setting : settings.values().entrySet()) {
            String key = setting.getKey();
            for (String value : applies(key) ? setting.getValue() : List.<String>of()) {
                all = key.equals(SettingsText.INCLUDE)
                        ? ArrayUtils.add(all, value)
                        : ArrayUtils.insert(1, all, option(key) + "=" + located(key, value, settings));
                try {
                    parser.get().parseArgs(all);
                } catch (CommandLine.ParameterException e) {
                    throw settings.refusal(String.valueOf((e.getCause() == null ? e : e.getCause()).getMessage())
                            .replace(Converters.OPTION, key));
                }
            }
        }
        return List.of(all);
    }

    private boolean applies(String key) {
        boolean measures = !given.commandSpec().name().equals("compare");
        if (key.equals(SettingsText.INCLUDE)) {
            return measures && given.matchedPositionals().isEmpty();
        }
        Predicate<String> isGiven = name -> given.hasMatchedOption(option(name));
        boolean builds = isGiven.test("base-ref") || isGiven.test("good");
        return given.commandSpec().findOption(option(key)) != null
                && !isGiven.test(key)
                && !(STRICTNESS.contains(key) && STRICTNESS.stream().anyMatch(isGiven))
                && !(BUILD.contains(key) && (!builds || BUILD.stream().anyMatch(isGiven)))
                && !(key.equals("build-args") && (!builds || isGiven.test("build")));
    }

    /** Its paths start at the top of the repository, and the options' in the working folder. */
    private String located(String key, String value, SettingsText settings) {
        Path here = Uncheck.get(() -> Path.of("").toRealPath());
        if (here.equals(top)) {
            return value;
        }
        Optional<Path> path = key.equals("profile")
                ? ProfileReader.filesFor(value).stream()
                        .map(top::resolve)
                        .filter(Files::isRegularFile)
                        .findFirst()
                : Optional.of(key).filter(Set.of("module", "share")::contains).map(folder -> top.resolve(value));
        if (path.isPresent()) {
            return StringUtils.defaultIfEmpty(here.relativize(path.get()).toString(), ".");
        }
        if (BUILD.contains(key)) {
            throw settings.refusal("its " + key + " is meant for the top of the repository. Run the command there.");
        }
        return value;
    }

    private static String option(String key) {
        return (key.length() == 1 ? "-" : "--") + key;
    }
}
