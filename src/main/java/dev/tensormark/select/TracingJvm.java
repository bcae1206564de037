package dev.tensormark.select;

import dev.tensormark.agent.Message;
import dev.tensormark.agent.Tracer;
import dev.tensormark.agent.Wire;
import dev.tensormark.common.Quantities;
import dev.tensormark.common.Reasons;
import dev.tensormark.common.Scratch;
import dev.tensormark.common.Secrets;
import dev.tensormark.measure.turns.AgentClasses;
import dev.tensormark.measure.turns.AgentServer;
import dev.tensormark.measure.turns.SideLauncher;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.ArrayUtils;

/** One JVM that traces cases with the same options, one after another. Closing kills it, with all that it started. */
final class TracingJvm implements Closeable {
    /** What a case allocates outside the heap may stay until the JVM ends. */
    private static final int MOST_CASES = 400;

    /** Each copy of a native library stays too, with all that it holds, so its case counts as this many. */
    private static final int CASES_FOR_A_LIBRARY = 10;

    private static final List<String> OPTIONS = List.of(
            // Each case's classes are compiled anew, so the optimizing compiler pays only for calls that take seconds.
            "-XX:Tier4InvocationThreshold=2000000",
            "-XX:Tier4MinInvocationThreshold=2000000",
            "-XX:Tier4BackEdgeThreshold=5000000",
            // It would remove allocations at a moment of its own choosing.
            "-XX:-DoEscapeAnalysis",
            // The verifier loads classes that never run.
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote",
            "-XX:-UsePerfData",
            "-Djmh.ignoreLock=true");

    private static final Duration BETWEEN_CHECKS = Duration.ofMillis(100);

    private final Contents contents;
    private final Probing probing;
    private final SideLauncher launcher;
    private final List<String> jvmArgs;

    /** Those with the side's own, as a fork would get them. */
    private final List<String> options;

    private final Path folder;
    private final Path log;

    /** Emptied after each case, so that none finds the work of another done. */
    private final Path temporary;

    /** Those that were seen while it ran. Once it has died, the system no longer tells. */
    private final Set<ProcessHandle> started = new HashSet<>();

    private final AgentServer server;
    private final BlockingQueue<Message> messages = new LinkedBlockingQueue<>();
    private final CompletableFuture<Wire> wire = new CompletableFuture<>();
    private final Process process;
    private int casesLeft = MOST_CASES;
    private boolean connected;

    private record Connected() implements Message {}

    /** The JVM died, hung or was called off. */
    private static final class Failure extends Exception {
        private static final long serialVersionUID = 1L;

        final boolean isWorthAnotherTry;

        Failure(String why, boolean isWorthAnotherTry) {
            super(Reasons.tidy(why), null, false, false);
            this.isWorthAnotherTry = isWorthAnotherTry;
        }
    }

    TracingJvm(Contents contents, Probing probing, SideLauncher launcher, List<String> jvmArgs, Scratch scratch)
            throws IOException {
        this.contents = contents;
        this.probing = probing;
        this.launcher = launcher;
        this.jvmArgs = jvmArgs;
        folder = Files.createTempDirectory(launcher.folder(), "tracer");
        log = folder.resolve("log");
        temporary = Files.createDirectory(folder.resolve("tmp"));
        options = launcher.benchmarkOptions(jvmArgs, folder);
        List<String> all = Stream.of(
                        OPTIONS, AgentClasses.forTracing(scratch), options, List.of("-Djava.io.tmpdir=" + temporary))
                .flatMap(List::stream)
                .toList();
        server = new AgentServer(
                opened -> {
                    wire.complete(opened);
                    messages.add(new Connected());
                },
                messages::add);
        try {
            process = launcher.command(all, Tracer.class, List.of(server.port(), String.join(",", Hooks.CLASSES)), log)
                    .start();
        } catch (IOException e) {
            server.close();
            throw e;
        }
    }

    boolean isNew() {
        return casesLeft == MOST_CASES;
    }

    void retire() {
        casesLeft = 0;
    }

    /** Whether the case would run here as it does in a new JVM. */
    boolean suits(TracedCase traced) {
        return casesLeft > 0 && jvmArgs.equals(traced.jvmArgs());
    }

    Attempt attempt(TracedCase traced, Duration patience, BooleanSupplier isCalledOff) {
        boolean wasNew = isNew();
        int left = casesLeft;
        retire();
        Message.TraceCase order = order(traced);
        long start = System.nanoTime();
        Message.Traced found;
        try {
            found = run(order, patience, isCalledOff);
        } catch (Failure failure) {
            return new Attempt(null, String.valueOf(failure.getMessage()), failure.isWorthAnotherTry, List.of());
        }
        Sightings sightings = new Sightings(contents, probing, launcher.workspace(), found.seen);
        sightings.addNamed(order.params.values(), options);
        Map<String, Trace.Run> methods = probing.methodsIn(found);
        if (!wasNew && sightings.showAnEarlierCase(methods.keySet())) {
            return new Attempt(null, "It met what an earlier case left in its JVM.", true, List.of());
        }
        casesLeft = found.spoilt ? 0 : left - (sightings.includeALibrary() ? CASES_FOR_A_LIBRARY : 1);
        Stream.of(ArrayUtils.nullToEmpty(temporary.toFile().listFiles(), File[].class))
                .forEach(FileUtils::deleteQuietly);
        // Threads reach a number of calls at different times, so only their total is exact.
        List<Trace.Work> spans = order.threads == 1
                ? found.spans.stream()
                        .map(span -> new Trace.Work(span[0], span[1]))
                        .toList()
                : List.of(new Trace.Work(
                        methods.values().stream().mapToDouble(Trace.Run::timed).sum() / Math.max(1, found.calls), 0));
        Trace trace = new Trace(
                        0,
                        methods,
                        sightings.parts(),
                        spans,
                        Duration.ofNanos(System.nanoTime() - start).toMillis(),
                        Reasons.tidy(found.failure),
                        false)
                .on(contents);
        return new Attempt(trace, trace.failure(), !trace.failure().isEmpty(), sightings.madeFiles());
    }

    /** Whether the case throws this in a plain JMH fork too, which shows that tracing is not to blame. */
    boolean throwsInAPlainFork(TracedCase traced, String thrown, Duration patience, BooleanSupplier isCalledOff) {
        Message.TraceCase order = order(traced);
        order.plainFork = new ArrayList<>(options);
        try {
            String plain = Reasons.tidy(run(order, patience, isCalledOff).failure);
            // The text that a JVM adds to a NullPointerException is lost on the way from a fork.
            return thrown.equals(plain) || thrown.startsWith(plain + ": ");
        } catch (Failure unknown) {
            return false;
        }
    }

    private Message.TraceCase order(TracedCase traced) {
        Message.TraceCase order = new Message.TraceCase();
        order.benchmark = traced.id().benchmark();
        order.threads = traced.id().threads();
        order.shots = traced.shots();
        order.batch = traced.batch();
        Secrets.learn(jvmArgs, traced.id().params());
        traced.id().params().forEach((name, value) -> order.params.put(name, launcher.locate(value)));
        return order;
    }

    private Message.Traced run(Message.TraceCase order, Duration patience, BooleanSupplier isCalledOff) throws Failure {
        long end = System.nanoTime() + patience.toNanos();
        try {
            if (connected) {
                wire.join().send(order);
            }
            while (!isCalledOff.getAsBoolean()) {
                Message message = messages.poll(BETWEEN_CHECKS.toMillis(), TimeUnit.MILLISECONDS);
                if (message instanceof Message.Traced traced) {
                    return traced;
                } else if (message instanceof Message.Instrument request) {
                    wire.join().send(probing.instrument(request));
                } else if (message instanceof Connected && !connected) {
                    connected = true;
                    wire.join().send(order);
                } else if (!process.isAlive()) {
                    throw new Failure(
                            "Its JVM ended with status " + process.exitValue() + ". " + SideLauncher.said(log), true);
                } else if (System.nanoTime() - end > 0) {
                    throw new Failure("It was still running after " + Quantities.format(patience) + ".", false);
                } else {
                    process.descendants().forEach(started::add);
                }
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new Failure(String.valueOf(e.getMessage()), true);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new Failure(Attempt.CALLED_OFF.failure(), false);
    }

    @Override
    public void close() {
        process.descendants().forEach(started::add);
        process.destroyForcibly().onExit().join();
        started.forEach(ProcessHandle::destroyForcibly);
        IOUtils.closeQuietly(server, wire.getNow(null));
        FileUtils.deleteQuietly(folder.toFile());
    }
}
