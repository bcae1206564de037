package dev.tensormark.measure.turns;

import dev.tensormark.agent.Message;
import dev.tensormark.measure.JvmFlags;
import dev.tensormark.plan.Listed;
import dev.tensormark.project.Side;
import dev.tensormark.result.CaseId;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Starts one side's forks, one at a time, and passes turns to them. Tests have one that needs no JVM. */
public interface ForkHost extends AutoCloseable {

    interface Starter {
        ForkHost start(String role, Side side) throws IOException;
    }

    /** Waits for the side to start, and returns its benchmarks. */
    List<Listed> awaitList() throws SideFailure;

    Declared declared(CaseId id);

    /** The flags of a JVM that is started as the case's forks are, with these further options. */
    JvmFlags flags(CaseId id, List<String> options);

    /** Makes later forks of the case keep iterations across turns, and says whether it has any use for that. */
    boolean splice(CaseId id) throws SideFailure;

    /** Starts a fork that ends after so many turns, or for 0 when it is told to. */
    void startFork(ForkSpec spec, int turns) throws SideFailure;

    /** Waits until the fork is ready for its first turn. */
    void awaitFork() throws SideFailure;

    void go(Message.TakeTurn order) throws SideFailure;

    /** Waits for the turn's end and, unless it was the last, until the fork is ready for another. */
    Score awaitScore() throws SideFailure;

    /** From then on, on the clock of {@link System#nanoTime}, waiting for this side fails with {@link SideFailure.Kind#OUT_OF_TIME}. */
    void stopAt(OptionalLong deadline);

    /** Whether the fork stopped using the processor within the limit. */
    boolean awaitQuiet(Duration limit);

    /** Stops the fork, with the processes that it started, until its next turn. False where the system cannot. */
    boolean suspend();

    /** Waits for the fork's exit after its last turn, and returns what it printed. */
    String awaitEnd() throws SideFailure;

    /** A file that changed since this side started, of those that it has no copy of and shares with the other. */
    default Optional<Path> changedSharedFile() throws IOException {
        return Optional.empty();
    }

    /** Kills whatever still runs. */
    @Override
    void close();
}
