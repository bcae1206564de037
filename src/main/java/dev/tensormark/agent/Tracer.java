package dev.tensormark.agent;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.PrintStream;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs one case after another for a few calls, with probes in its code, and tells the gate what each ran. Nothing here is timed. */
public final class Tracer {
    private static @Nullable Instrumentation instrumentation;

    private final Options given;
    private final Instrumenter instrumenter;
    private final BoundedLog printed = new BoundedLog();

    private Tracer(Options given, Instrumenter instrumenter) {
        this.given = given;
        this.instrumenter = instrumenter;
    }

    public static void premain(@Nullable String unused, Instrumentation given) {
        instrumentation = given;
    }

    /** Takes the port to connect to, the hooked classes with commas between them, and then JMH's options. */
    @SuppressWarnings("PatternMatchingInstanceof") // The agent is Java 8.
    public static void main(String[] args)
            throws IOException, InterruptedException, CommandLineOptionException, UnmodifiableClassException {
        Wire wire = Wire.connect(args[0]);
        Set<String> hooked = new HashSet<>(Arrays.asList(args[1].split(",", -1)));
        Instrumenter instrumenter = new Instrumenter(wire, hooked);
        Tracer tracer = new Tracer(new CommandLineOptions(Arrays.copyOfRange(args, 2, args.length)), instrumenter);
        BlockingQueue<Message.TraceCase> orders = new LinkedBlockingQueue<>();
        wire.listen(
                ObjectInputStream::new,
                message -> {
                    if (message instanceof Message.Instrumented) {
                        instrumenter.receive((Message.Instrumented) message);
                    } else {
                        orders.add((Message.TraceCase) message);
                    }
                },
                () -> Runtime.getRuntime().halt(1));
        // The first order has loaded all that receiving a message needs, so the transformer cannot wait on itself.
        Message.TraceCase order = orders.take();

        Instrumentation jvm = requireNonNull(instrumentation);
        jvm.addTransformer(instrumenter, true);
        for (Class<?> loaded : jvm.getAllLoadedClasses()) {
            if (hooked.contains(loaded.getName().replace('.', '/'))) {
                jvm.retransformClasses(loaded);
            }
        }
        PrintStream log = System.err;
        Thread.currentThread().setUncaughtExceptionHandler((thread, e) -> log.println(e));
        PrintStream dropped = new PrintStream(tracer.printed, true, "UTF-8");
        System.setOut(dropped);
        System.setErr(dropped);
        while (true) {
            wire.send(tracer.trace(order));
            order = orders.take();
        }
    }

    private Message.Traced trace(Message.TraceCase order) throws IOException {
        Properties properties = (Properties) System.getProperties().clone();
        Set<Thread> threads = Thread.getAllStackTraces().keySet();
        for (long[] blocks : Probes.COUNTS) {
            if (blocks != null) {
                Arrays.fill(blocks, 0);
            }
        }
        Probes.SEEN.clear();
        TracedCalls calls = TracedCalls.begin(order.shots > 0);
        Message.Traced traced = new Message.Traced();
        Probes.ofTheCase = new CaseLoader();
        Thread.currentThread().setContextClassLoader(Probes.ofTheCase);
        try {
            new Runner(options(order), SideHost.keepingOnlyWhatIsPrinted(printed)).run();
            traced.failure =
                    calls.timedCalls() > 0 ? instrumenter.failure : "Its JMH made no call that could be counted.";
        } catch (RunnerException | RuntimeException e) {
            traced.failure = SideHost.causeOf(e).toString();
        }
        traced.all.putAll(TracedCalls.counts());
        traced.timed.putAll(calls.timedCounts());
        traced.calls = calls.timedCalls();
        traced.spans.addAll(calls.spans);
        traced.seen.addAll(Probes.SEEN);
        traced.spoilt = !Collections.disjoint(instrumenter.shared, traced.all.keySet())
                || Thread.getAllStackTraces().keySet().stream()
                        .anyMatch(thread -> !threads.contains(thread) && isBusy(thread));
        System.setProperties(properties);
        return traced;
    }

    /** One of JMH's workers may be on its way out. */
    private static boolean isBusy(Thread thread) {
        return thread.getState() == Thread.State.RUNNABLE && !thread.getName().contains("-jmh-worker-");
    }

    /** JMH generates every mode for every benchmark. That of single shots is the one whose calls can be counted off. */
    private Options options(Message.TraceCase order) {
        boolean byTime = order.plainFork != null && order.shots == 0;
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include("^" + Pattern.quote(order.benchmark) + "$")
                .mode(byTime ? Mode.AverageTime : Mode.SingleShotTime)
                .forks(order.plainFork == null ? 0 : 1)
                .warmupForks(0)
                .warmupIterations(0)
                .measurementIterations(Math.max(1, order.shots))
                .measurementTime(TimeValue.milliseconds(100))
                .measurementBatchSize(order.shots > 0 || byTime ? order.batch : Integer.MAX_VALUE)
                .threads(order.threads)
                .timeout(TimeValue.days(2))
                .shouldFailOnError(true);
        if (given.getThreadGroups().hasValue()) {
            options.threadGroups(given.getThreadGroups().get());
        }
        if (order.plainFork != null) {
            options.jvmArgsPrepend()
                    .jvmArgs(order.plainFork.toArray(new String[0]))
                    .jvmArgsAppend();
        }
        order.params.forEach(options::param);
        return options.build();
    }
}
