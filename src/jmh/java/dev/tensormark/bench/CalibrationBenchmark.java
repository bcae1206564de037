package dev.tensormark.bench;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.WorkloadException;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Work with a dial, for measuring the gate itself. A call sorts 100 small arrays, which is branchy enough to feel a
 * busy machine as real code does.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(3)
public class CalibrationBenchmark {
    private static final int SORTS_IN_A_CALL = 100;
    private static final int CALLS_TO_A_STALL = 1000;
    private static final int LENGTH = 50;
    /** Too many for the branch predictor to learn, so that every sort costs the same however many a call does. */
    private static final int ARRAYS = 1024;

    /** More work in every call, in percent. */
    @Param("0")
    int extra;

    /** More work in percent of the whole, all of it in one call of each thousand. */
    @Param("0")
    int stall;

    private double[] inputs;
    private double[] buffer;
    private int nextArray;
    private int calls;

    @Setup
    public void fillAndCheck() {
        if (extra < 0 || stall < 0) {
            throw new BadInputException("extra and stall are percentages from 0 up.");
        }
        inputs = new Random(50).doubles((long) ARRAYS * LENGTH).toArray();
        buffer = new double[LENGTH];
        double median = sortNext();
        if (Arrays.stream(inputs, 0, LENGTH).filter(value -> value < median).count() != LENGTH / 2) {
            throw new WorkloadException("The sort gave a wrong median.");
        }
    }

    @Benchmark
    public double sort() {
        // No branch, so that the compiler has no rare path to treat differently.
        calls = calls % CALLS_TO_A_STALL + 1;
        long sorts = SORTS_IN_A_CALL + extra + (long) (calls / CALLS_TO_A_STALL) * stall * CALLS_TO_A_STALL;
        double sum = 0;
        for (long i = 0; i < sorts; i++) {
            sum += sortNext();
        }
        return sum;
    }

    private double sortNext() {
        System.arraycopy(inputs, nextArray * LENGTH, buffer, 0, LENGTH);
        nextArray = (nextArray + 1) % ARRAYS;
        Arrays.sort(buffer);
        return buffer[LENGTH / 2];
    }
}
