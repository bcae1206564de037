package dev.tensormark.cli;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.TextFiles;
import dev.tensormark.common.UnreadableFileException;
import dev.tensormark.common.Values;
import dev.tensormark.project.Git;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.BooleanUtils;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine;
import picocli.CommandLine.ParseResult;

/** The defaults that a repository gives the gate's options, so that a laptop and CI agree. */
final class RepositorySettings {
    static final String FILE_NAME = ".tensormark.properties";

    private static final Set<String> COMMANDS = Set.of("ab", "bisect", "compare");
    private static final String INCLUDE = "include";
    private static final List<String> LISTS = List.of(
            INCLUDE,
            "exclude",
            "p",
            "metric",
            "case-threshold",
            "build-args",
            "jvm-args",
            "base-jvm-args",
            "new-jvm-args");
    private static final List<String> SWITCHES =
            List.of("only-changed", "explain", "plain-forks", "no-budgets", "strict", "allow-undecided");
    private static final List<String> SINGLE =
            List.of("threshold", "profile", "max-time", "warmup", "total-time", "module", "build", "jar", "cp");

    /** A flag of one of these groups replaces all of the group's settings, since they exclude each other. */
    private static final List<String> BUILD = List.of("module", "build", "jar", "cp");

    private static final List<String> STRICTNESS = List.of("strict", "allow-undecided");

    private final Path file;
    private final Map<String, List<String>> values = new LinkedHashMap<>();

    private RepositorySettings(Path file) throws IOException {
        this.file = file;
        String text;
        try (BufferedReader in = TextFiles.open(file, 1)) {
            // People write a pattern as they would in a shell, and Properties would drop its backslashes.
            text = IOUtils.toString(in).replaceAll("\\\\\\\\|\\\\(?![\\r\\n])", "\\\\\\\\");
        }
        new Properties() {
            private static final long serialVersionUID = 1;

            @Override
            public synchronized Object put(Object key, Object value) {
                add(key.toString(), value.toString().strip());
                return value;
            }
        }.load(new StringReader(text));
    }

    /** The command line with the settings that it does not give itself. The parser is asked for anew each time. */
    static String[] addTo(String[] words, Supplier<CommandLine> parser) throws IOException {
        Optional<Path> file = words.length > 0 && COMMANDS.contains(words[0])
                ? Git.top().map(top -> top.resolve(FILE_NAME)).filter(Files::exists)
                : Optional.empty();
        if (file.isEmpty()) {
            return words;
        }
        ParseResult given;
        try {
            given = requireNonNull(parser.get().parseArgs(words).subcommand());
        } catch (CommandLine.ParameterException reportedByTheRealParse) {
            return words;
        }
        return given.isUsageHelpRequested() ? words : new RepositorySettings(file.get()).addTo(words, given, parser);
    }

    private String[] addTo(String[] words, ParseResult given, Supplier<CommandLine> parser) {
        String[] all = words;
        for (Map.Entry<String, List<String>> setting : values.entrySet()) {
            String key = setting.getKey();
            for (String value : applies(key, given) ? setting.getValue() : List.<String>of()) {
                all = key.equals(INCLUDE)
                        ? ArrayUtils.add(all, value)
                        : ArrayUtils.insert(1, all, option(key) + "=" + located(key, value));
                try {
                    parser.get().parseArgs(all);
                } catch (CommandLine.ParameterException e) {
                    throw refusal(String.valueOf((e.getCause() == null ? e : e.getCause()).getMessage())
                            .replace(Converters.OPTION, key));
                }
            }
        }
        return all;
    }

    private static boolean applies(String key, ParseResult given) {
        boolean measures = !given.commandSpec().name().equals("compare");
        if (key.equals(INCLUDE)) {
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
    private String located(String key, String value) {
        Path top = requireNonNull(file.getParent());
        Path here = Uncheck.get(() -> Path.of("").toRealPath());
        if (here.equals(top)) {
            return value;
        }
        if (key.equals("module") || (key.equals("profile") && Files.isRegularFile(top.resolve(value)))) {
            return StringUtils.defaultIfEmpty(
                    here.relativize(top.resolve(value)).toString(), ".");
        }
        if (BUILD.contains(key)) {
            throw refusal("its " + key + " is meant for the top of the repository. Run the command there.");
        }
        return value;
    }

    private void add(String typed, String written) {
        String key = Values.fold(StringUtils.stripStart(typed, "-"));
        List<String> keys =
                Stream.of(SINGLE, LISTS, SWITCHES).flatMap(List::stream).toList();
        if (!keys.contains(key)) {
            throw refusal(Values.unknown("key", typed, keys));
        }
        String value = written.replaceFirst("^([\"'])([^\"']*)\\1$", "$2");
        if (SWITCHES.contains(key)) {
            value = Objects.toString(BooleanUtils.toBooleanObject(value.isEmpty() ? "true" : value), value);
        }
        if (value.isEmpty() || written.matches("(?s).*\\s#.*")) {
            throw refusal(key + " needs a value, and a comment needs a line of its own.");
        }
        List<String> earlier = values.computeIfAbsent(key, first -> new ArrayList<>());
        if (!earlier.contains(value)) {
            if (!earlier.isEmpty() && !LISTS.contains(key)) {
                throw refusal(key + " is set twice. Keep one.");
            }
            earlier.add(value);
        }
    }

    private static String option(String key) {
        return (key.length() == 1 ? "-" : "--") + key;
    }

    private UnreadableFileException refusal(String problem) {
        return new UnreadableFileException(file, problem);
    }
}
