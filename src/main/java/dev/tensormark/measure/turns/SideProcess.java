package dev.tensormark.measure.turns;

import static java.util.Objects.requireNonNull;

import dev.tensormark.agent.Message;
import dev.tensormark.agent.SideHost;
import dev.tensormark.agent.Wire;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.FullDiskException;
import dev.tensormark.common.Quantities;
import dev.tensormark.common.Reasons;
import dev.tensormark.common.Scratch;
import dev.tensormark.common.Secrets;
import dev.tensormark.measure.ForkLauncher;
import dev.tensormark.measure.JvmFlags;
import dev.tensormark.measure.Quiet;
import dev.tensormark.measure.patch.Harness;
import dev.tensormark.measure.patch.LateStart;
import dev.tensormark.plan.Listed;
import dev.tensormark.project.Side;
import dev.tensormark.project.Workspace;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The host process of one side and the fork that it runs, if any. Owns both; closing kills them. */
public final class SideProcess implements ForkHost {
    /** A fork's stray threads can keep it alive after its last turn. */
    private static final Duration EXIT_PATIENCE = Duration.ofSeconds(3);

    private static final Pattern TOO_NEW =
            Pattern.compile("UnsupportedClassVersionError.*?class file version (\\d+)\\.\\d+.*?up to (\\d+)");
    private static final int FIRST_CLASS_VERSION = 44;

    private static final int LONGEST_PRINTED = 20_000;

    private record HostDied() implements Message {}

    private final String role;
    private final Side side;
    private final SideLauncher launcher;

    private final ServerSocket server = new ServerSocket(0, 2, InetAddress.getLoopbackAddress());
    private final BlockingQueue<Message> messages = new LinkedBlockingQueue<>();
    private final BlockingQueue<Wire> connections = new LinkedBlockingQueue<>();
    private final Process process;
    private final Map<String, Declared> declared = new HashMap<>();

    private final Suspender suspender = new Suspender();
    private final Map<String, String> environment;
    private Duration patience;
    private Duration exitPatience = EXIT_PATIENCE;
    private Path crashFolder;
    private @Nullable List<String> profilersOfAKeptFork;
    private Message.@Nullable ForkEnded ended;
    private OptionalLong deadline = OptionalLong.empty();
    private CaseId running = new CaseId("", "", 1, Map.of());
    private Duration turnLength = Duration.ZERO;
    private @Nullable Wire host;
    private @Nullable Wire fork;

    /** The host, and then the fork with what it started. */
    private List<ProcessHandle> family = List.of();

    private boolean isSetUp;

    /** Starts the host. A fork that is silent for longer than {@code patience} counts as hung. */
    public SideProcess(String role, Side side, Scratch scratch, Duration patience) throws IOException {
        this.role = role;
        this.side = side;
        this.patience = patience;
        launcher = new SideLauncher(role, side, scratch);
        crashFolder = launcher.folder();
        // The host only relays, and must not take processor time from the turns. It names no
        // collector, since a JVM refuses to start if JAVA_TOOL_OPTIONS names another.
        ProcessBuilder builder = launcher.command(
                List.of("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Djava.io.tmpdir=" + launcher.temporary()),
                SideHost.class,
                List.of(String.valueOf(server.getLocalPort()), scratch.path().toString()),
                hostLog());
        environment = Map.copyOf(builder.environment());
        process = builder.start();
        // The host connects first, and after it one fork at a time.
        SideLauncher.listen(server, connections::add, messages::add);
        Future<?> unused = process.onExit().thenRun(() -> messages.add(new HostDied()));
    }

    @Override
    public List<Listed> awaitList() throws SideFailure {
        List<Listed> listed = new ArrayList<>();
        Message.Benchmarks list = expect(Message.Benchmarks.class);
        for (Message.Benchmark found : list.all) {

            listed.add(new Listed(found.name, found.mode, found.threads, found.params));
            declared.put(found.name + " " + found.mode, Declared.of(found));
        }
        host = connections.poll();
        return listed;
    }

    @Override
    public Declared declared(CaseId id) {
        return requireNonNull(declared.get(id.benchmark() + " " + id.mode()));
    }

    @Override
    public JvmFlags flags(CaseId id, List<String> options) {
        return JvmFlags.of(
                side.java(),
                Stream.of(declared(id).jvmArgs(), options, side.jvmArgs())
                        .flatMap(List::stream)
                        .toList(),
                launcher.workingFolder(),
                environment);
    }

    @Override
    public boolean splice(CaseId id) throws SideFailure {
        return rewrite(id, Harness::spliced);
    }

    /** Makes the next fork one of a run: its turns can have a lead-in, and {@link #ended} gives JMH's result of it. */
    void keep(CaseRecord record, Path runFolder) throws SideFailure {
        rewrite(record.id(), generated -> Optional.of(LateStart.in(generated)));
        patience = ForkLauncher.limit(record);
        exitPatience = patience;
        crashFolder = runFolder;
        profilersOfAKeptFork = record.settings().profilers();
        ended = null;
    }

    /** Empty if the latest fork has not ended, or its host was lost. */
    Optional<Message.ForkEnded> ended() {
        return Optional.ofNullable(ended);
    }

    @Override
    public void stopAt(OptionalLong time) {
        deadline = time;
    }

    @Override
    public Optional<Path> changedSharedFile() throws IOException {
        Optional<Workspace> workspace = launcher.workspace();
        return workspace.isEmpty() ? Optional.empty() : workspace.get().changedSharedFile();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    private boolean rewrite(CaseId id, Function<byte[], Optional<byte[]>> change) throws SideFailure {
        String name = declared(id).harness().replace('.', '/') + ".class";
        try {
            Optional<byte[]> changed = change.apply(side.resource(name));
            if (changed.isPresent()) {
                FileUtils.writeByteArrayToFile(
                        launcher.changedClasses().resolve(name).toFile(), changed.get());
            }
            return changed.isPresent();
        } catch (IOException e) {
            throw new SideFailure(role, "could not be prepared: " + e.getMessage(), SideFailure.Kind.NOT_RUN);
        }
    }

    @Override
    public void startFork(ForkSpec spec, int turns) throws SideFailure {
        running = spec.id();
        Secrets.learn(spec.jvmArgs(), running.params());
        turnLength = Duration.ZERO;
        Message.StartFork order = new Message.StartFork();
        order.benchmark = running.benchmark();
        order.mode = running.mode();
        order.turns = turns;
        order.takeSamples = spec.takesSamples();
        order.keepResult = profilersOfAKeptFork != null;
        order.jvmArgs.addAll(launcher.benchmarkOptions(spec.jvmArgs(), crashFolder));
        running.params().forEach((name, value) -> order.params.put(name, launcher.locate(value)));
        Stream.ofNullable(profilersOfAKeptFork)
                .flatMap(List::stream)
                .map(ForkLauncher::profilerConfig)
                .forEach(profiler ->
                        order.profilers.add(new AbstractMap.SimpleEntry<>(profiler.getKlass(), profiler.getOpts())));
        send(host, order);
    }

    @Override
    public void awaitFork() throws SideFailure {
        expect(Message.Ready.class);
        fork = connections.poll();
        isSetUp = false;

        findFamily();
    }

    private void findFamily() {
        family = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
    }

    @Override
    public void go(Message.TakeTurn order) throws SideFailure {
        turnLength = order.length;
        suspender.resume();
        send(fork, order);
    }

    @Override
    public Score awaitScore() throws SideFailure {
        Score score = Score.of(expect(Message.TurnTaken.class), running, role);
        if (!score.last()) {
            expect(Message.Ready.class);
        }
        if (!isSetUp) {
            // The first turn holds the set-up, which may have started a server.
            isSetUp = true;
            findFamily();
        }
        return score;
    }

    @Override
    public boolean awaitQuiet(Duration limit) {
        return Quiet.await(family, limit);
    }

    @Override
    public boolean suspend() {
        return suspender.stop(family.subList(1, family.size()));
    }

    @Override
    public String awaitEnd() throws SideFailure {
        Message last = poll(exitPatience);
        if (last == null) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            last = next();
        } else if (last instanceof Message.ForkEnded end && !end.failure.isEmpty()) {
            throw failure(last);
        }
        if (!(last instanceof Message.ForkEnded end)) {
            throw failure(last);
        }
        IOUtils.closeQuietly(fork);
        return printedBy(end);
    }

    private static String printedBy(Message.ForkEnded end) {
        return StringUtils.abbreviateMiddle(end.printed, "\n", LONGEST_PRINTED);
    }

    private <T extends Message> T expect(Class<T> kind) throws SideFailure {
        Message message = next();
        if (!kind.isInstance(message)) {
            throw failure(message);
        }
        return kind.cast(message);
    }

    private Message next() throws SideFailure {
        Duration wait = patience.plus(turnLength);
        Duration left = deadline.isEmpty() ? wait : Duration.ofNanos(deadline.getAsLong() - System.nanoTime());
        Message message = left.isNegative() ? null : poll(ObjectUtils.min(wait, left));
        if (message == null && left.compareTo(wait) < 0) {
            throw new SideFailure(role, "ran out of time.", SideFailure.Kind.OUT_OF_TIME);
        }
        if (message == null) {
            throw new SideFailure(
                    role,
                    "did not answer for " + Quantities.format(patience)
                            + " and was killed. If it is just slow, raise --max-time.",
                    SideFailure.Kind.HUNG);
        }
        return message;
    }

    private SideFailure failure(Message message) {
        String said = (message instanceof Message.ForkEnded end ? printedBy(end) + " " + end.failure : "")
                + SideLauncher.said(hostLog());
        FullDiskException.throwIfSaidIn(said);
        Matcher versions = TOO_NEW.matcher(said);
        if (versions.find()) {
            throw new BadInputException("The " + role + " side was built for Java "
                    + (Integer.parseInt(versions.group(1)) - FIRST_CLASS_VERSION) + " but runs on Java "
                    + (Integer.parseInt(versions.group(2)) - FIRST_CLASS_VERSION)
                    + ". Start this jar on a newer one, or give one with --base-jvm and --new-jvm.");
        }
        if (!(message instanceof Message.ForkEnded end)) {
            return new SideFailure(
                    role, "lost its JMH process. " + SideLauncher.said(hostLog()), SideFailure.Kind.NOT_RUN);
        }
        String exception = end.failure.replaceFirst("^dev\\.tensormark\\.(common|workload)\\.\\w+: ", "");
        if (exception.isEmpty()) {
            return new SideFailure(role, "ended before its last turn.");
        }
        // A JVM that cannot start, or crashes, says why only in what it prints.
        boolean died = exception.contains("Forked VM failed");
        return new SideFailure(
                role,
                "failed: " + exception + (died ? ". It printed: " + printedBy(end) : ""),
                Reasons.isAKill(exception)
                        ? SideFailure.Kind.KILLED
                        : end.ofTheAgent ? SideFailure.Kind.NOT_RUN : SideFailure.Kind.BROKE);
    }

    private Path hostLog() {
        return launcher.folder().resolve("host.log");
    }

    private @Nullable Message poll(Duration limit) {
        try {
            Message message = messages.poll(limit.toMillis(), TimeUnit.MILLISECONDS);
            ended = message instanceof Message.ForkEnded end ? end : ended;
            return message;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return null;
        }
    }

    private void send(@Nullable Wire to, Message message) throws SideFailure {
        try {
            requireNonNull(to).send(message);
        } catch (IOException gone) {
            throw failure(next());
        }
    }

    @Override
    public void close() {
        List<ProcessHandle> forks =
                Stream.concat(process.descendants(), family.stream()).toList();
        forks.forEach(ProcessHandle::destroyForcibly);
        // The next fork may need a port or a lock that these hold.
        Quiet.await(forks, EXIT_PATIENCE);
        process.destroyForcibly().onExit().join();
        suspender.close();
        IOUtils.closeQuietly(server, host, fork);
        connections.forEach(IOUtils::closeQuietly);
        launcher.close();
    }
}
