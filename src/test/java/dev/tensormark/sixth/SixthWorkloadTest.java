package dev.tensormark.sixth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.testing.ChildJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files of this package, and a line in a service list, are all that a new workload takes. */
class SixthWorkloadTest {
    @Test
    void itIsCheckedMeasuredAndShownInItsOwnWay(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("sixth.json"), """
                {"settings": {"forks": 1, "warmupIterations": 0, "iterations": 1, "time": "20ms"},
                 "benchmarks": [{"include": "ChecksumBenchmark", "params": {"bytes": ["4", "04"]}}]}""");
        ChildJvm.Exit exit = new ChildJvm(folder).tensormark("run", "--tables", "--profile", "sixth.json");
        assertThat(exit.status()).as(exit.err()).isZero();
        assertThat(exit.err()).contains("1 fork,");
        assertThat(exit.out())
                .contains("Checksums: speed")
                .containsPattern("4 +2144df1c +\\d")
                .doesNotContain("Score");
        assertThat(folder.resolve("results/latest/report.html"))
                .content()
                .contains("<h2>Checksums</h2>", "Summing a buffer");
    }
}
