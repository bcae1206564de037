package dev.tensormark.cli;

import dev.tensormark.run.Provenance;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.UserPaths;
import dev.tensormark.workload.Values;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The tree of our own commands. */
@Command(
        name = "java -jar benchmarks.jar",
        customSynopsis = {
            "java -jar benchmarks.jar COMMAND [OPTIONS]",
            "       java -jar benchmarks.jar [REGEX...] [JMH OPTIONS]"
        },
        description =
                "%nJMH benchmarks for machine learning. With no command word first, this is JMH's own command line; -h lists its options.%n",
        footer = {
            "%nExamples:",
            "  java -jar benchmarks.jar run",
            "  java -jar benchmarks.jar run infer -p model=mask.onnx -p batch=1,8,16",
            "  java -jar benchmarks.jar model inspect mask.onnx",
            "  java -jar benchmarks.jar capacity --budget 100ms -p model=mask.onnx",
            "  java -jar benchmarks.jar report results/latest --format markdown",
            "  java -jar benchmarks.jar ab --base old.jar --new target/benchmarks.jar",
            "  java -jar benchmarks.jar ab infer --vary engine=onnxruntime,openvino",
            "  java -jar benchmarks.jar MaskInference -p engine=openvino -prof gc",
            "%nExit status: 0 fine, 1 a regression or a failed or missing benchmark, 2 bad input or usage, 3 undecided under --strict."
        })
final class Commands {
    static final List<String> WORDS =
            List.of("run", "report", "compare", "ab", "capacity", "model", "devices", "setup");

    @Option(names = "--help", usageHelp = true, scope = ScopeType.INHERIT, description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    static boolean startWith(String word) {
        return WORDS.contains(word) || word.equals("--help") || word.equals("--version");
    }

    static int execute(List<String> arguments, Terminal terminal) {
        CommandLine commands = new CommandLine(new Commands())
                .addSubcommand(new RunCommand(terminal))
                .addSubcommand(new ReportCommand(terminal))
                .addSubcommand(new CompareCommand(terminal))
                .addSubcommand(new AbCommand(terminal))
                .addSubcommand(new CapacityCommand(terminal))
                .addSubcommand(new ModelCommand(terminal))
                .addSubcommand(new DevicesCommand(terminal))
                .addSubcommand(new SetupCommand(terminal));
        commands.getCommandSpec().version("Tensormark " + Provenance.version());
        // -h is JMH's before a command word, and ours after one.
        String[] words = arguments.stream()
                .map(word -> word.equals("-h") ? "--help" : word)
                .toArray(String[]::new);
        return commands.setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .registerConverter(Path.class, UserPaths::parse)
                .setParameterExceptionHandler((failure, given) -> misuse(failure, terminal))
                .setExecutionExceptionHandler((failure, command, parsed) -> Failures.report(failure, terminal))
                .execute(words);
    }

    private static int misuse(ParameterException failure, Terminal terminal) {
        if (failure.getCause() instanceof BadInputException cause) {
            return Failures.report(cause, terminal);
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
