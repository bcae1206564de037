package dev.tensormark.measure.turns;

import static java.util.Objects.requireNonNull;

import dev.tensormark.agent.Message;
import dev.tensormark.agent.SideHost;
import dev.tensormark.common.Scratch;
import dev.tensormark.common.Secrets;
import dev.tensormark.measure.ForkLauncher;
import dev.tensormark.measure.JvmFlags;
import dev.tensormark.measure.patch.Harness;
import dev.tensormark.measure.patch.LateStart;
import dev.tensormark.plan.Listed;
import dev.tensormark.project.Side;
import dev.tensormark.project.Workspace;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One side's JMH host in a process of its own, which starts that side's forks one at a time. Closing kills both. */
public final class SideProcess implements ForkHost {
    /** A fork's stray threads can keep it alive after its last turn. */
    private static final Duration EXIT_PATIENCE = Duration.ofSeconds(3);

    private final String role;
    private final Side side;
    private final SideLauncher launcher;

    private final SideMessages messages;
    private final ProcessFamily processes;
    private final Map<String, String> environment;
    private final Map<String, Declared> declared = new HashMap<>();

    private Duration exitPatience = EXIT_PATIENCE;
    private Path crashFolder;
    private @Nullable List<String> profilersOfAKeptFork;
    private CaseId running = new CaseId("", "", 1, Map.of());
    private boolean isSetUp;

    /** Starts the host. A fork that is silent for longer than {@code patience} counts as hung. */
    public SideProcess(String role, Side side, Scratch scratch, Duration patience) throws IOException {
        this.role = role;
        this.side = side;
        launcher = new SideLauncher(role, side, scratch);
        crashFolder = launcher.folder();
        Path hostLog = launcher.folder().resolve("host.log");
        messages = new SideMessages(new Diagnosis(role, hostLog), patience);
        // The host only relays, and must not take processor time from the turns. It names no
        // collector, since a JVM refuses to start if JAVA_TOOL_OPTIONS names another.
        ProcessBuilder builder = launcher.command(
                List.of("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Djava.io.tmpdir=" + launcher.temporary()),
                SideHost.class,
                List.of(messages.port(), scratch.path().toString()),
                hostLog);
        environment = Map.copyOf(builder.environment());
        Process host = builder.start();
        processes = new ProcessFamily(host);
        Future<?> unused = host.onExit().thenRun(messages::hostDied);
    }

    @Override
    public List<Listed> awaitList() throws SideFailure {
        List<Listed> listed = new ArrayList<>();
        for (Message.Benchmark found : messages.awaitHost().all) {
            listed.add(new Listed(found.name, found.mode, found.threads, found.params));
            declared.put(found.name + " " + found.mode, Declared.of(found));
        }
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
        exitPatience = ForkLauncher.limit(record);
        messages.setPatience(exitPatience);
        crashFolder = runFolder;
        profilersOfAKeptFork = record.settings().profilers();
        messages.forgetEnd();
    }

    /** Empty if the latest fork has not ended, or its host was lost. */
    Optional<Message.ForkEnded> ended() {
        return messages.ended();
    }

    @Override
    public void stopAt(OptionalLong time) {
        messages.stopAt(time);
    }

    @Override
    public Optional<Path> changedSharedFile() throws IOException {
        Optional<Workspace> workspace = launcher.workspace();
        return workspace.isEmpty() ? Optional.empty() : workspace.get().changedSharedFile();
    }

    boolean isAlive() {
        return processes.isAlive();
    }

    private boolean rewrite(CaseId id, Function<byte[], Optional<byte[]>> change) throws SideFailure {
        try {
            return launcher.rewrite(declared(id).harness(), change);
        } catch (IOException e) {
            throw new SideFailure(role, "could not be prepared: " + e.getMessage(), SideFailure.Kind.NOT_RUN);
        }
    }

    @Override
    public void startFork(ForkSpec spec, int turns) throws SideFailure {
        running = spec.id();
        Secrets.learn(spec.jvmArgs(), running.params());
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
        messages.startFork(order);
    }

    @Override
    public void awaitFork() throws SideFailure {
        messages.awaitFork();
        isSetUp = false;
        processes.findDescendants();
    }

    @Override
    public void go(Message.TakeTurn order) throws SideFailure {
        processes.resume();
        messages.startTurn(order);
    }

    @Override
    public Score awaitScore() throws SideFailure {
        Score score = Score.of(messages.expect(Message.TurnTaken.class), running, role);
        if (!score.last()) {
            messages.expect(Message.Ready.class);
        }
        if (!isSetUp) {
            // The first turn holds the set-up, which may have started a server.
            isSetUp = true;
            processes.findDescendants();
        }
        return score;
    }

    @Override
    public boolean awaitQuiet(Duration limit) {
        return processes.awaitQuiet(limit);
    }

    @Override
    public boolean suspend() {
        return processes.suspend();
    }

    @Override
    public String awaitEnd() throws SideFailure {
        return Diagnosis.printedBy(messages.awaitEnd(exitPatience, processes::killFork));
    }

    @Override
    public void close() {
        processes.close();
        messages.close();
        launcher.close();
    }
}
