package corpus;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A suite of 300 cases: five kinds of work on six sizes and ten seeds. All of them go through {@link Rounds}. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class Wide {
    @Param({"20", "50", "100", "200", "400", "800"})
    int size;

    @Param({"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"})
    int seed;

    private int[] numbers;

    @Setup
    public void prepare() {
        numbers = new Random(seed).ints(size, 0, 100_000).toArray();
    }

    @Benchmark
    public long sort() {
        return repeat(round -> IntStream.of(numbers).sorted().toArray()[round]);
    }

    @Benchmark
    public long print() {
        return repeat(round -> Arrays.toString(numbers).length());
    }

    @Benchmark
    public long hash() {
        return repeat(round -> new HashSet<>(IntStream.of(numbers).boxed().toList()).size());
    }

    @Benchmark
    public long logarithms() {
        return repeat(
                round -> (long) IntStream.of(numbers).mapToDouble(Math::log1p).sum());
    }

    @Benchmark
    public long draw() {
        return repeat(round -> new Random(round).ints(size).sum());
    }

    private long repeat(IntToLongFunction work) {
        return Rounds.sum(size, work);
    }
}
