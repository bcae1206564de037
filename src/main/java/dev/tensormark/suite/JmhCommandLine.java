package dev.tensormark.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tensormark.cli.ExitStatus;
import dev.tensormark.cli.Terminal;
import dev.tensormark.cli.WholeJvm;
import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Secrets;
import dev.tensormark.common.Values;
import dev.tensormark.measure.OrphanGuard;
import dev.tensormark.plan.JmhArguments;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.runner.BenchmarkException;
import org.openjdk.jmh.runner.Defaults;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormat;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.util.UnCloseablePrintStream;
import org.openjdk.jmh.util.Utils;

/** JMH's own command line, with our exit statuses: JMH alone exits 0 after a benchmark that failed. */
final class JmhCommandLine {
    private static final Pattern PARAMETER = Pattern.compile("(?:^|\n)--?p[\n=]([^=\n]+)=");

    private final Terminal terminal;

    JmhCommandLine(Terminal terminal) {
        this.terminal = terminal;
    }

    int execute(List<String> arguments) throws IOException {
        String[] words = arguments.toArray(String[]::new);
        CommandLineOptions options = parse(words);
        List<String> names = PARAMETER
                .matcher(String.join("\n", arguments))
                .results()
                .map(name -> name.group(1))
                .toList();
        if (options.shouldHelp()
                || options.shouldList()
                || options.shouldListWithParams()
                || options.shouldListProfilers()
                || options.shouldListResultFormats()) {
            org.openjdk.jmh.Main.main(words);
            if (options.shouldHelp()) {
                terminal.progress("These are JMH's options. For Tensormark's commands, see --help.");
            }
            return ExitStatus.OK;
        }
        JmhArguments checked = JmhArguments.check(options, names);
        checked.warnings().forEach(terminal::warning);
        ChainedOptionsBuilder corrected = new OptionsBuilder().parent(options);
        checked.corrected().forEach((name, values) -> corrected.param(name, values.toArray(String[]::new)));
        Runtime.getRuntime().addShutdownHook(new Thread(WholeJvm::killDescendants));
        try {
            return run(corrected.build());
        } catch (NoBenchmarksException e) {
            throw new BadInputException("No benchmark matches " + String.join(" or ", options.getIncludes()) + "."
                    + Values.nearest(arguments.isEmpty() ? "" : arguments.get(0), BenchmarksEdition.WORDS)
                            .map(word -> " Did you mean the command '" + word + "'?")
                            .orElse("")
                    + " The flag -l lists the benchmarks, and --help the commands.");
        } catch (RunnerException e) {
            return explain(e);
        }
    }

    private static CommandLineOptions parse(String[] words) {
        try {
            return new CommandLineOptions(words);
        } catch (CommandLineOptionException e) {
            throw new BadInputException(StringUtils.stripEnd(String.valueOf(e.getMessage()), ". ")
                    + ". The flag -h lists JMH's options, and --help the commands.");
        }
    }

    private int run(Options options) throws IOException, RunnerException {
        PrintStream log = options.getOutput().hasValue()
                ? new PrintStream(options.getOutput().get(), UTF_8)
                : new UnCloseablePrintStream(System.out, Utils.guessConsoleEncoding());
        // JMH prints a fork's options and parameters as whole lines.
        PrintStream masking =
                new PrintStream(log, true, options.getOutput().hasValue() ? UTF_8 : Utils.guessConsoleEncoding()) {
                    @Override
                    public void print(String text) {
                        super.print(Secrets.inText(String.valueOf(text)));
                    }
                };
        OutputFormat format = OutputFormatFactory.createFormatInstance(
                masking, options.verbosity().orElse(Defaults.VERBOSITY));
        // JMH drops a failed case without a trace in its results, so we count the cases and forks that it starts.
        List<BenchmarkParams> started = new ArrayList<>();
        OutputFormat counting = (OutputFormat) Proxy.newProxyInstance(
                OutputFormat.class.getClassLoader(), new Class<?>[] {OutputFormat.class}, (proxy, method, values) -> {
                    if (method.getName().equals("startBenchmark")) {
                        BenchmarkParams params = (BenchmarkParams) values[0];
                        Secrets.learn(
                                params.getJvmArgs(),
                                params.getParamsKeys().stream()
                                        .collect(Collectors.toMap(name -> name, params::getParam)));
                        started.add(params);
                    }
                    return method.invoke(format, values);
                });
        // Without a fork the guard would watch our own standard input.
        Options guarded = options.getForkCount().orElse(1) == 0
                ? options
                : new OptionsBuilder()
                        .parent(options)
                        .addProfiler(OrphanGuard.class)
                        .build();
        long complete = new Runner(guarded, counting)
                .run().stream()
                        .filter(result -> result.getBenchmarkResults().size()
                                >= result.getParams().getForks())
                        .count();
        if (options.getResult().hasValue() || options.getResultFormat().hasValue()) {
            AtomicFiles.maskSecretsIn(Path.of(options.getResult()
                    .orElse(Defaults.RESULT_FILE_PREFIX + "."
                            + Values.fold(options.getResultFormat()
                                    .orElse(Defaults.RESULT_FORMAT)
                                    .name()))));
        }
        if (complete < started.size()) {
            terminal.error(
                    (started.size() - complete) + " of " + started.size() + " cases failed. JMH's log says why.");
            return ExitStatus.FAILED;
        }
        return ExitStatus.OK;
    }

    private int explain(RunnerException failure) {
        if (failure.getCause() instanceof BenchmarkException) {
            terminal.error("A benchmark failed. JMH's log says why.");
            return ExitStatus.FAILED;
        }
        terminal.error(ExceptionUtils.getThrowableList(failure).stream()
                .map(Throwable::getMessage)
                .filter(Objects::nonNull)
                .map(message -> message.replaceFirst("^ERROR: ", ""))
                .distinct()
                .collect(joining(" ")));
        return ExitStatus.BAD_INPUT;
    }
}
