package dev.tensormark.workload.array;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.workload.cuda.Cuda;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.lang3.SystemUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drives the real JCuda binding: against a stand-in driver everywhere that one compiles, and on a GPU if there is one. */
class DeviceTest {
    @TempDir
    static Path driverFolder;

    @TempDir
    Path folder;

    @Test
    void scenariosPassOnTheStandIn() throws Exception {
        ChildJvm jvm = withStandIn();
        ChildJvm.Exit exit = jvm.finish(jvm.start(
                DeviceScenarios.class, driverFolder.resolve("libcuda.so.1").toString()));
        assertThat(exit.status()).as(exit.err()).isZero();
    }

    @Test
    void scenariosPassOnARealDevice() {
        assumeTrue(UnavailableException.reasonFrom(Cuda::deviceName) == null, "no GPU");
        DeviceScenarios.main(new String[0]);
    }

    @Test
    @Tag("slow")
    void aRunReportsTheDeviceAndItsMetrics() throws Exception {
        ChildJvm.Exit exit = withStandIn()
                .tensormark(
                        "run",
                        "--tables",
                        "ArrayStackBenchmark.stack",
                        "--profile",
                        "smoke",
                        "-p",
                        "src=cpu",
                        "-p",
                        "dst=cuda",
                        "-p",
                        "shape=512x512",
                        "-p",
                        "batch=2",
                        "-p",
                        "library=tensormark",
                        "--require",
                        "cuda");
        assertThat(exit.status()).as(exit.err()).isZero();
        assertThat(exit.out())
                .containsPattern("Event us +Peak MiB")
                .containsPattern("(?m) 2\\.00( +\\d+%)?$")
                .contains("stand-in for tests");
    }

    @Test
    void withoutADeviceTheCasesAreUnavailable() throws Exception {
        ChildJvm.Exit exit = withStandIn()
                .withEnvironment(Map.of("STAND_IN_NO_DEVICE", "1"))
                .tensormark("run", "--tables", "copyLimit", "--profile", "smoke", "-p", "dst=cuda");
        assertThat(exit.status()).as(exit.err()).isEqualTo(3);
        assertThat(exit.out()).contains("unavailable", "CUDA_ERROR_NO_DEVICE");
    }

    private ChildJvm withStandIn() throws Exception {
        assumeTrue(SystemUtils.IS_OS_LINUX
                && "amd64".equals(SystemUtils.OS_ARCH)
                && Files.exists(Path.of("/usr/bin/g++")));
        Path library = driverFolder.resolve("libcuda.so.1");
        if (!Files.exists(library)) {
            Process compiler = new ProcessBuilder(
                            "g++",
                            "-std=c++17",
                            "-O1",
                            "-Wall",
                            "-Werror",
                            "-shared",
                            "-fPIC",
                            "-Wl,-soname,libcuda.so.1",
                            "-o",
                            library.toString(),
                            "src/test/cpp/stand_in_cuda.cpp")
                    .redirectErrorStream(true)
                    .start();
            String output = new String(compiler.getInputStream().readAllBytes(), UTF_8);
            assertThat(compiler.waitFor()).as(output).isZero();
        }
        return new ChildJvm(folder).withEnvironment(Map.of("LD_LIBRARY_PATH", driverFolder.toString()));
    }
}
