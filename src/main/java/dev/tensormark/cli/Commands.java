package dev.tensormark.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.plan.Selection;
import dev.tensormark.project.ThisBuild;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The tree of our own commands. */
final class Commands {

    private static final int HELP_WIDTH = 100;

    private Commands() {}

    static int execute(Edition edition, List<String> arguments, Terminal terminal) throws IOException {
        // These would pass for -p with its value attached.
        arguments.stream()
                .filter(word -> word.matches("-prof(ile)?(=.*)?"))
                .findFirst()
                .ifPresent(word -> {
                    throw new BadInputException(
                            word.startsWith("-profile")
                                    ? "Unknown option: '" + word + "'. Did you mean --profile?"
                                    : "-prof is an option of JMH's own command line, which takes no command word. For run, list \"profilers\" in a profile.");
                });
        // -h is JMH's before a command word, and ours after one.
        String[] words = arguments.stream()
                .map(word -> word.equals("-h") ? "--help" : word)
                .toArray(String[]::new);
        RepositorySettings.Applied settings =
                RepositorySettings.addTo(words, () -> parser(edition, terminal, RepositorySettings.Proposal.NONE));
        return parser(edition, terminal, settings.proposal())
                .execute(settings.words().toArray(String[]::new));
    }

    static CommandLine parser(Edition edition, Terminal terminal, RepositorySettings.Proposal proposal) {
        CommandLine commands = new CommandLine(edition, Subcommand.factory(terminal, proposal));
        commands.getCommandSpec()
                .version("Tensormark " + ThisBuild.version() + ", commit "
                        + requireNonNullElse(ThisBuild.commit(), "unknown"));
        return commands.setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setUsageHelpWidth(HELP_WIDTH)
                .registerConverter(Path.class, UserPaths::parse)
                .registerConverter(Duration.class, Converters::duration)
                .registerConverter(Pattern.class, Selection::pattern)
                .setParameterExceptionHandler((failure, given) -> misuse(failure, terminal))
                .setExecutionExceptionHandler((failure, command, parsed) -> Failures.report(failure, terminal));
    }

    private static int misuse(ParameterException failure, Terminal terminal) {
        if (failure.getCause() instanceof BadInputException cause) {
            String option = failure.getArgSpec() instanceof OptionSpec spec ? spec.longestName() : "";
            terminal.error(String.valueOf(cause.getMessage()).replaceFirst("^" + Converters.OPTION, option));
            return ExitStatus.BAD_INPUT;
        }
        String hint = "";
        if (failure instanceof UnmatchedArgumentException unmatched && unmatched.isUnknownOption()) {
            hint = Values.nearest(
                            StringUtils.substringBefore(unmatched.getUnmatched().get(0), '='),
                            failure.getCommandLine().getCommandSpec().optionsMap().keySet().stream()
                                    .filter(name -> name.startsWith("--"))
                                    .toList())
                    .map(name -> " Did you mean " + name + "?")
                    .orElse("");
        }
        terminal.error(failure.getMessage() + "." + hint + " See "
                + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help.");
        return ExitStatus.BAD_INPUT;
    }
}
