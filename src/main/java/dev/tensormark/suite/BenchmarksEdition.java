package dev.tensormark.suite;

import dev.tensormark.cli.AbCommand;
import dev.tensormark.cli.ActionCommand;
import dev.tensormark.cli.BisectCommand;
import dev.tensormark.cli.CompareCommand;
import dev.tensormark.cli.Edition;
import dev.tensormark.cli.ExitStatus;
import dev.tensormark.cli.ReplayCommand;
import dev.tensormark.cli.ReportCommand;
import dev.tensormark.cli.Terminal;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import picocli.CommandLine.Command;

/** The jar with everything: one of our commands if its word comes first, and else JMH's own command line. */
@Command(
        name = "java -jar benchmarks.jar",
        customSynopsis = {
            "java -jar benchmarks.jar COMMAND [OPTIONS]",
            "       java -jar benchmarks.jar [REGEX...] [JMH OPTIONS]"
        },
        description =
                "%nJMH benchmarks for machine learning. With no command word first, this is JMH's own command line; -h lists its options.%n",
        subcommands = {
            RunCommand.class,
            ReportCommand.class,
            CompareCommand.class,
            AbCommand.class,
            ReplayCommand.class,
            BisectCommand.class,
            CapacityCommand.class,
            ModelCommand.class,
            DevicesCommand.class,
            SetupCommand.class,
            ActionCommand.class
        },
        footer = {
            "%nExamples:",
            "  java -jar benchmarks.jar run",
            "  java -jar benchmarks.jar run infer -p model=mask.onnx -p batch=1,8,16",
            "  java -jar benchmarks.jar model inspect mask.onnx",
            "  java -jar benchmarks.jar model optimize mask.onnx mask-int8.onnx --precision int8",
            "  java -jar benchmarks.jar model compare main:mask.onnx mask.onnx",
            "  java -jar benchmarks.jar capacity --budget 100ms -p model=mask.onnx",
            "  java -jar benchmarks.jar capacity --load box.json",
            "  java -jar benchmarks.jar report results/latest --format markdown",
            "  java -jar benchmarks.jar ab --base old.jar --new target/benchmarks.jar",
            "  java -jar benchmarks.jar ab infer --vary engine=onnxruntime,openvino",
            "  java -jar benchmarks.jar MaskInference -p engine=openvino -prof gc",
            ExitStatus.HELP
        })
public final class BenchmarksEdition extends Edition {
    static final List<String> WORDS = List.of(
            "run", "report", "compare", "ab", "replay", "bisect", "capacity", "model", "devices", "setup", "action");

    private static final Set<String> NEED_NO_ENGINE = Set.of("report", "compare", "replay", "setup");
    private static final Set<String> ONLY_INFORM = Set.of("--help", "--version", "-h");

    @Override
    protected OptionalInt relaunch(List<String> arguments, Terminal terminal) {
        boolean mayLoadEngines = (arguments.isEmpty() || !NEED_NO_ENGINE.contains(arguments.get(0)))
                && arguments.stream().noneMatch(ONLY_INFORM::contains);
        return mayLoadEngines ? Relaunch.ifNeeded(arguments, terminal) : OptionalInt.empty();
    }

    @Override
    protected int execute(List<String> arguments, Terminal terminal) throws IOException {
        String first = arguments.isEmpty() ? "" : arguments.get(0);
        return WORDS.contains(first) || first.equals("--help") || first.equals("--version")
                ? super.execute(arguments, terminal)
                : new JmhCommandLine(terminal).execute(arguments);
    }
}
