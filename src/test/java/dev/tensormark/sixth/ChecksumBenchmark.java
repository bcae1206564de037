package dev.tensormark.sixth;

import dev.tensormark.common.facts.CheckedBy;
import dev.tensormark.common.facts.Facts;
import dev.tensormark.measure.FixtureFacts;
import java.util.zip.CRC32;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A workload that the product knows nothing of. */
@CheckedBy(ChecksumPreflight.class)
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
public class ChecksumBenchmark {
    @Param("4096")
    String bytes;

    private byte[] data;

    record Found(long checksum) {}

    @Setup
    public void fill() {
        data = new byte[Integer.parseInt(bytes)];
        FixtureFacts.publish(Facts.toMap(new Found(sum())));
    }

    @Benchmark
    public long sum() {
        CRC32 crc = new CRC32();
        crc.update(data);
        return crc.getValue();
    }
}
