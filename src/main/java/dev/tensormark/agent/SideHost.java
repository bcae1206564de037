package dev.tensormark.agent;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.BenchmarkException;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormat;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.util.Optional;

/** Lists one side's benchmarks, and then has the side's own JMH start a fork whenever it is asked to. */
public final class SideHost {
    private static final int MOST_TURNS = 1_000_000;
    /** In nanoseconds, since each turn sets the number anew. */
    private static final TimeValue ANY_TURN = TimeValue.nanoseconds(20_000_000);

    private final String port;
    /** Those of the side's build, which win over annotations as they do on JMH's command line. */
    private final Options given;

    private final BoundedLog printed = new BoundedLog();
    private final OutputFormat output = keepingOnlyWhatIsPrinted(printed);
    private final Set<BenchmarkListEntry> benchmarks;

    private SideHost(String port, Options given) {
        this.port = port;
        this.given = given;
        benchmarks = BenchmarkList.defaultList()
                .find(
                        output,
                        given.getIncludes().isEmpty() ? Collections.singletonList(".*") : given.getIncludes(),
                        given.getExcludes());
    }

    /** Takes the port to connect to, a temporary folder to delete if the other end dies, and then JMH's options. */
    public static void main(String[] args) throws IOException, InterruptedException, CommandLineOptionException {
        SideHost host = new SideHost(args[0], new CommandLineOptions(Arrays.copyOfRange(args, 2, args.length)));
        BlockingQueue<Message> orders = new LinkedBlockingQueue<>();
        Wire wire = Wire.connect(args[0]);
        wire.listen(ObjectInputStream::new, orders::add, () -> {
            delete(new File(args[1]));
            Runtime.getRuntime().halt(1);
        });
        Set<String> listed = new HashSet<>();
        Message.Benchmarks list = new Message.Benchmarks();
        for (BenchmarkListEntry benchmark : host.benchmarks) {
            Collection<Mode> modes = host.given.getBenchModes().isEmpty()
                    ? Collections.singleton(benchmark.getMode())
                    : host.given.getBenchModes();
            for (Mode mode : Mode.values()) {
                if (mode != Mode.All
                        && (modes.contains(mode) || modes.contains(Mode.All))
                        && listed.add(benchmark.getUsername() + mode)) {
                    list.all.add(host.describe(benchmark, mode));
                }
            }
        }
        PrintStream relayed = new PrintStream(host.printed, true, "UTF-8");
        System.setOut(relayed);
        System.setErr(relayed);

        wire.send(list);
        while (true) {
            wire.send(host.runFork((Message.StartFork) orders.take()));
        }
    }

    private Message.Benchmark describe(BenchmarkListEntry benchmark, Mode mode) {
        int asked = either(given.getThreads(), benchmark.getThreads(), 1);
        int group = IntStream.of(given.getThreadGroups().orElse(benchmark.getThreadGroups()))
                .sum();
        Message.Benchmark found = new Message.Benchmark();
        // As JMH does: all processors for Threads.MAX, and whole groups.
        found.threads = ((asked < 0 ? Runtime.getRuntime().availableProcessors() : asked) + group - 1) / group * group;
        found.name = benchmark.getUsername();
        found.mode = mode.shortLabel();
        benchmark
                .getParams()
                .orElse(Collections.emptyMap())
                .forEach((name, values) -> found.params.put(
                        name, new ArrayList<>(given.getParameter(name).orElse(Arrays.asList(values)))));
        found.harness = benchmark
                .generatedTarget()
                .substring(0, benchmark.generatedTarget().lastIndexOf('.'));
        found.members = benchmark.getThreadGroups().length;
        fill(
                found.warmUp,
                either(given.getWarmupIterations(), benchmark.getWarmupIterations(), -1),
                either(given.getWarmupTime(), benchmark.getWarmupTime(), TimeValue.NONE),
                either(given.getWarmupBatchSize(), benchmark.getWarmupBatchSize(), 1));
        fill(
                found.measurement,
                either(given.getMeasurementIterations(), benchmark.getMeasurementIterations(), -1),
                either(given.getMeasurementTime(), benchmark.getMeasurementTime(), TimeValue.NONE),
                either(given.getMeasurementBatchSize(), benchmark.getMeasurementBatchSize(), 1));
        found.jvmArgs.addAll(either(given.getJvmArgsPrepend(), benchmark.getJvmArgsPrepend(), Collections.emptyList()));
        found.jvmArgs.addAll(either(given.getJvmArgs(), benchmark.getJvmArgs(), Collections.emptyList()));
        found.jvmArgs.addAll(either(given.getJvmArgsAppend(), benchmark.getJvmArgsAppend(), Collections.emptyList()));

        return found;
    }

    private static void fill(Message.Phase phase, int count, TimeValue time, int batch) {
        phase.count = count < 0 ? null : count;
        phase.time = time.getTime() <= 0 ? null : Duration.ofNanos(time.convertTo(TimeUnit.NANOSECONDS));
        phase.batch = Math.max(1, batch);
    }

    private static <T> T either(Optional<T> option, Optional<T> annotation, T otherwise) {
        return option.orElse(annotation.orElse(otherwise));
    }

    private Message.ForkEnded runFork(Message.StartFork order) throws IOException {
        printed.reset();
        Message.ForkEnded ended = new Message.ForkEnded();
        Object outcome;
        try {
            outcome = new Runner(options(order).build(), output)
                    .run().stream().findFirst().orElse(null);
        } catch (RunnerException | RuntimeException e) {
            outcome = e;
            Throwable cause = causeOf(e);
            ended.failure = cause.toString();
            ended.ofTheAgent = Arrays.stream(cause.getStackTrace())
                    .anyMatch(frame -> frame.getClassName().equals(TurnTaker.class.getName()));
        }
        ended.printed = printed.toString();
        if (order.keepResult) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(outcome);
            }
            ended.result = bytes.toByteArray();
        }
        return ended;
    }

    /** What the benchmark threw, without JMH's wrappings. */
    static Throwable causeOf(Exception failure) {
        Throwable cause = failure.getCause() == null ? failure : failure.getCause();
        while (cause instanceof BenchmarkException && cause.getSuppressed().length > 0) {
            cause = cause.getSuppressed()[0];
        }
        return cause;
    }

    private ChainedOptionsBuilder options(Message.StartFork order) {
        BenchmarkListEntry benchmark = benchmarks.stream()
                .filter(listed -> listed.getUsername().equals(order.benchmark))
                .findFirst()
                .get();
        Mode mode = Mode.deepValueOf(order.mode);
        boolean byCalls = mode == Mode.SampleTime && !order.keepResult && !order.takeSamples;
        List<String> jvmArgs = new ArrayList<>(
                either(given.getJvmArgsAppend(), benchmark.getJvmArgsAppend(), Collections.emptyList()));
        jvmArgs.addAll(order.jvmArgs);
        jvmArgs.add("-D" + TurnReport.TAKE_SAMPLES + "=" + order.takeSamples);
        jvmArgs.add("-D" + TurnTaker.PORT + "=" + port);
        jvmArgs.add("-D" + TurnReport.BY_CALLS + "=" + byCalls);
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include("^" + Pattern.quote(benchmark.getUsername()) + "$")
                // Sample mode skips most fast calls, and with them a rare stall. The mean of all calls has it.
                .mode(byCalls ? Mode.AverageTime : mode)
                .forks(1)
                .warmupForks(0)
                .warmupIterations(0)
                .measurementIterations(order.turns > 0 ? order.turns : MOST_TURNS)
                .measurementTime(ANY_TURN)
                .timeout(TimeValue.days(2))
                .shouldFailOnError(true)
                // Named outright, or the fork would inherit this JVM's options.
                .jvmArgs(either(given.getJvmArgs(), benchmark.getJvmArgs(), Collections.emptyList())
                        .toArray(new String[0]))
                .jvmArgsAppend(jvmArgs.toArray(new String[0]))
                // First, so that no other profiler sees the wait for a turn.
                .addProfiler(TurnTaker.class);
        options.jvmArgsPrepend(either(given.getJvmArgsPrepend(), benchmark.getJvmArgsPrepend(), Collections.emptyList())
                .toArray(new String[0]));
        if (given.getThreads().hasValue()) {
            options.threads(given.getThreads().get());
        }
        if (given.getThreadGroups().hasValue()) {
            options.threadGroups(given.getThreadGroups().get());
        }
        if (given.getTimeUnit().hasValue()) {
            options.timeUnit(given.getTimeUnit().get());
        }
        if (given.getOperationsPerInvocation().hasValue()) {
            options.operationsPerInvocation(given.getOperationsPerInvocation().get());
        }
        if (given.shouldSyncIterations().hasValue()) {
            options.syncIterations(given.shouldSyncIterations().get());
        }
        order.profilers.forEach(profiler -> options.addProfiler(profiler.getKey(), profiler.getValue()));
        order.params.forEach(options::param);
        return options;
    }

    /** Formatting every iteration would take processor time from the turns. */
    static OutputFormat keepingOnlyWhatIsPrinted(BoundedLog printed) {
        return (OutputFormat) Proxy.newProxyInstance(
                OutputFormat.class.getClassLoader(), new Class<?>[] {OutputFormat.class}, (proxy, method, values) -> {
                    if (method.getName().equals("write")) {
                        printed.write(
                                values[0] instanceof byte[]
                                        ? (byte[]) values[0]
                                        : new byte[] {((Integer) values[0]).byteValue()});
                    }
                    return null;
                });
    }

    private static void delete(File file) {
        File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
        for (File child : children == null ? new File[0] : children) {
            delete(child);
        }
        file.delete();
    }
}
