package dev.tensormark.lockstep;

import dev.tensormark.plan.Listed;
import dev.tensormark.result.CaseId;
import dev.tensormark.stats.PairedCosts;
import java.time.Duration;
import java.util.List;

/** One side as the lockstep loop sees it. It runs one fork at a time. */
interface Player extends AutoCloseable {
    /** One turn as the fork measured it. {@code compileMillis} counts from the fork's start. */
    record Score(PairedCosts.Turn turn, String unit, long calls, long compileMillis) {}

    /** Waits for the side to start, and returns its benchmarks. */
    List<Listed> awaitList() throws SideFailure;

    void startFork(CaseId id, List<String> profileJvmArgs) throws SideFailure;

    /** Waits until the fork is ready for its first turn. */
    void awaitFork() throws SideFailure;

    /** Starts a turn. {@code later} is the length of those after it. */
    void go(Duration later, boolean nextIsLast) throws SideFailure;

    Score awaitScore() throws SideFailure;

    /** Waits until the fork is ready for another turn, and says whether it then went quiet within the limit. */
    boolean awaitQuiet(Duration limit) throws SideFailure;

    /** Waits for the fork's exit after its last turn, and returns what it printed. */
    String awaitEnd() throws SideFailure;

    /** Kills whatever still runs. */
    @Override
    void close();
}
