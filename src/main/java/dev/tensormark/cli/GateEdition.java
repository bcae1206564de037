package dev.tensormark.cli;

import dev.tensormark.common.BadInputException;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

/** The small jar, which judges other projects' benchmarks and has none of its own. */
@Command(
        name = "java -jar tensormark-gate.jar",
        customSynopsis = "java -jar tensormark-gate.jar COMMAND [OPTIONS]",
        description = "%nA regression gate for any JMH suite.%n",
        subcommands = {
            ReportCommand.class,
            CompareCommand.class,
            AbCommand.class,
            ReplayCommand.class,
            BisectCommand.class,
            ActionCommand.class
        },
        footer = {
            "%nExamples:",
            "  java -jar tensormark-gate.jar ab --base old.jar --new target/benchmarks.jar",
            "  java -jar tensormark-gate.jar ab --base-ref main --explain",
            "  java -jar tensormark-gate.jar bisect parse --good v1.2 --bad main",
            "  java -jar tensormark-gate.jar compare base.json new.json",
            "  java -jar tensormark-gate.jar report jmh-result.json --format markdown",
            ExitStatus.HELP
        })
final class GateEdition extends Edition {
    private static final List<String> WORDS =
            List.of("ab", "action", "bisect", "compare", "replay", "report", "--help", "--version", "-h");

    @Override
    protected int execute(List<String> arguments, Terminal terminal) throws IOException {
        if (arguments.isEmpty() || !WORDS.contains(arguments.get(0))) {
            throw new BadInputException(
                    (arguments.isEmpty()
                                    ? "A command is needed."
                                    : "This jar has no command '" + arguments.get(0) + "'.")
                            + " It has ab, bisect, compare, replay and report; the other commands and the benchmarks are in benchmarks.jar. See --help.");
        }
        return super.execute(arguments, terminal);
    }
}
