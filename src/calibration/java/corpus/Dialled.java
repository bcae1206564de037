package corpus;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A workload whose {@code change} parameter makes a change of a known kind to it. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public abstract class Dialled {
    private static final Object LOCK = new Object();

    /**
     * {@code none}; {@code edit} for the same work in other code; {@code work10} for 10% more of it, or any other figure;
     * {@code allocation}, {@code survivors} for dearer collections, {@code lock} or {@code stall}; or {@code inlining}, which only {@link GuavaSort} feels.
     */
    @Param("none")
    String change;

    private final byte[][] garbage = new byte[64][];
    private Object[] kept;
    private int links;
    private int percent;
    private int credit;
    private int calls;

    /** Makes the input, and returns the answer that the work must give. */
    abstract int prepare() throws IOException;

    abstract int work() throws IOException;

    /** The same work, as it might read after a harmless refactoring. */
    abstract int editedWork() throws IOException;

    @Setup
    public void check() throws IOException {
        if (!change.matches("none|edit|work\\d+|allocation|survivors|lock|stall|inlining")) {
            throw new IllegalArgumentException("Unknown change: " + change);
        }
        percent = change.startsWith("work") ? 100 + Integer.parseInt(change.substring("work".length())) : 100;
        int expected = prepare();
        int found = changedWork();
        if (found != expected) {
            throw new IllegalStateException("Expected " + expected + ", found " + found);
        }
    }

    @Benchmark
    public int run() throws IOException {
        credit += percent;
        // One call in a thousand takes as long as 200.
        if (++calls % 1000 == 0 && change.equals("stall")) {
            credit += 200 * 100;
        }
        int sum = 0;
        for (; credit >= 100; credit -= 100) {
            sum += changedWork();
        }
        return sum;
    }

    private int changedWork() throws IOException {
        switch (change) {
            case "edit":
                return editedWork();
            case "lock":
                synchronized (LOCK) {
                    return work();
                }
            case "allocation":
                for (int i = 0; i < 16 * garbage.length; i++) {
                    garbage[i % garbage.length] = new byte[256];
                }
                return work();
            case "survivors":
                // Making these takes next to no time, but they live long enough for the collector to copy them, one
                // after the other.
                for (int i = 0; i < 600; i++) {
                    kept = new Object[] {++links % 2_000_000 == 0 ? null : kept};
                }
                return work();
            default:
                return work();
        }
    }
}
