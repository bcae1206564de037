package dev.tensormark.bench;

import dev.tensormark.common.facts.CheckedBy;
import dev.tensormark.measure.FixtureFacts;
import dev.tensormark.workload.dataset.Dataset;
import dev.tensormark.workload.dataset.DatasetPreflight;
import dev.tensormark.workload.dataset.DatasetWorkload;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.Blackhole;

/** Map and filter over a memory-mapped Arrow dataset. A call is one whole pass, with its output written and opened. */
@CheckedBy(DatasetPreflight.class)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(value = 3, jvmArgsPrepend = Dataset.JVM_OPTION)
public class DatasetBenchmark {

    @Benchmark
    public Dataset mapIdentity(Fixture data, Blackhole rows) {
        return data.workload.hold(data.input.mapRows(row -> seen(row, rows), data.options));
    }

    @Benchmark
    public Dataset mapIdentityBatched(Fixture data, Blackhole batches) {
        return data.workload.hold(data.input.mapBatches(batch -> seen(batch, batches), data.options));
    }

    /** The function gets each batch in the chosen format and returns nothing, so nothing is written. */
    @Benchmark
    public Dataset mapNoOpBatched(Formatted data, Blackhole batches) {
        return data.workload.hold(data.input.mapBatches(
                batch -> {
                    batches.consume(data.workload.inFormat(batch));
                    return null;
                },
                data.options));
    }

    @Benchmark
    public Dataset mapTokenize(Tokenized data, Blackhole batches) {
        return data.workload.hold(
                data.input.mapBatches(batch -> seen(data.workload.tokenized(batch), batches), data.options));
    }

    /** Gives each row to a predicate that keeps all. */
    @Benchmark
    public Dataset filter(Fixture data, Blackhole rows) {
        return data.workload.hold(data.input.filter(
                row -> {
                    rows.consume(row);
                    return true;
                },
                data.options));
    }

    /** A row decodes only the columns that are asked for, so this function asks for all. */
    @Benchmark
    public Dataset readingMap(Fixture data, Blackhole values) {
        return data.workload.call(values::consume);
    }

    /** As {@link #readingMap}, for a predicate that keeps all. */
    @Benchmark
    public Dataset readingFilter(Fixture data, Blackhole values) {
        return data.workload.call(values::consume);
    }

    /** Otherwise the compiler could skip building a row that nothing reads. */
    private static <T> T seen(T value, Blackhole sink) {
        sink.consume(value);
        return value;
    }

    @State(Scope.Benchmark)
    public static class Fixture {
        @Param("500000")
        String rows;

        @Param("1000")
        String batch;

        @Param("generated")
        String datasetFile;

        @Param("repeated")
        String text;

        @Param("text")
        String textColumn;

        @Param("numbers")
        String numberColumn;

        @Param("auto")
        String threads;

        DatasetWorkload workload;
        Dataset input;
        Dataset.Options options;

        @Setup
        public void runOnceAndCheck(BenchmarkParams run) {
            workload = DatasetWorkload.prepare(
                    StringUtils.substringAfterLast(run.getBenchmark(), '.'), OneCaller.params(run));
            input = workload.input();
            options = workload.options();
            FixtureFacts.publish(workload.facts());
        }

        @PerInvocation("The script does not time deleting the output either, and a pass takes milliseconds.")
        @TearDown(Level.Invocation)
        public void deleteOutput() {
            workload.discardResult();
        }

        @TearDown
        public void close() {
            workload.close();
        }
    }

    @State(Scope.Benchmark)
    public static class Formatted extends Fixture {
        @Param("arrow")
        String format;
    }

    @State(Scope.Benchmark)
    public static class Tokenized extends Fixture {
        @Param("generated")
        String tokenizer;
    }
}
