package corpus;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A suite of 40 cases of five kinds of work. With {@code -Dslow=N}, the case with that number from 0 does 20% more. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class Forty {
    @Param({"0", "1", "2", "3", "4"})
    int kind;

    @Param({"0", "1", "2", "3", "4", "5", "6", "7"})
    int seed;

    private int[] numbers;
    private int repeats;

    @Setup
    public void prepare() {
        numbers = new Random(seed).ints(400, 0, 100_000).toArray();
        repeats = Integer.getInteger("slow", -1) == 8 * kind + seed ? 6 : 5;
    }

    @Benchmark
    public long run() {
        long sum = 0;
        for (int i = 0; i < repeats; i++) {
            sum += switch (kind) {
                case 0 -> IntStream.of(numbers).sorted().toArray()[i];
                case 1 -> Arrays.toString(numbers).length();
                case 2 -> new HashSet<>(IntStream.of(numbers).boxed().toList()).size();
                case 3 -> (long) IntStream.of(numbers).mapToDouble(Math::log1p).sum();
                default -> new Random(i).ints(numbers.length).sum();
            };
        }
        return sum;
    }
}
