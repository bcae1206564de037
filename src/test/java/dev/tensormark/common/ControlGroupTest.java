package dev.tensormark.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ControlGroupTest {
    @TempDir
    Path root;

    @Test
    void version2HasItsLimitsOnAnyGroupAbove() throws IOException {
        write(Map.of(
                "pod/cpu.max",
                "150000 100000",
                "pod/job/cpu.max",
                "max 100000",
                "pod/cpu.stat",
                "nr_throttled 3\nthrottled_usec 2500000",
                "pod/job/memory.max",
                "max",
                "pod/memory.max",
                "1000",
                "pod/memory.current",
                "900",
                "pod/memory.stat",
                "inactive_file 200\nactive_file 100"));

        assertLimits(ControlGroup.of("0::/pod/job\n", root));
    }

    @Test
    void version1InAContainerHasThemAtTheTop() throws IOException {
        write(Map.of(
                "cpu/cpu.cfs_quota_us",
                "150000",
                "cpu/cpu.cfs_period_us",
                "100000",
                "cpu/cpu.stat",
                "throttled_time 2500000000",
                "memory/memory.limit_in_bytes",
                "1000",
                "memory/memory.usage_in_bytes",
                "900",
                "memory/memory.stat",
                "inactive_file 7\ntotal_inactive_file 300"));

        assertLimits(ControlGroup.of("4:memory:/docker/a\n1:cpu,cpuacct:/docker/a\n0::/\n", root));
    }

    private static void assertLimits(ControlGroup group) {
        assertThat(group.processors()).hasValue(1.5);
        assertThat(group.throttledSeconds()).isEqualTo(2.5);
        assertThat(group.freeBytes()).hasValue(400);
    }

    private void write(Map<String, String> files) throws IOException {
        for (Map.Entry<String, String> file : files.entrySet()) {
            AtomicFiles.write(root.resolve(file.getKey()), file.getValue() + "\n");
        }
    }
}
