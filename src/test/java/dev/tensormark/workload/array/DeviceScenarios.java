package dev.tensormark.workload.array;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.Library;
import com.sun.jna.Native;
import dev.tensormark.common.Shape;
import dev.tensormark.common.UnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** What {@link DeviceTest} runs in a child JVM, on whichever CUDA driver that finds. */
final class DeviceScenarios {
    private DeviceScenarios() {}

    public interface StandIn extends Library {
        long standInLive();

        long standInCalls(String name);

        String standInComplaints();

        void standInLimit(long bytes);

        void standInFail(String name);
    }

    public static void main(String[] args) {
        stacksInEveryDirection();
        queuedUploadsKeepTheirValues();
        refusesMisuse();
        workloadsPassTheirOwnChecks();
        if (args.length > 0) {
            StandIn driver = Native.load(args[0], StandIn.class);
            makesTheFewestCalls(driver);
            survivesRunningOutOfMemory(driver);
            reportsEveryFailingCall(driver);
            assertThat(driver.standInComplaints()).isEmpty();
            assertThat(driver.standInLive()).isZero();
        }
    }

    private static void stacksInEveryDirection() {
        try (Stacker stacker = new Stacker(1 << 20)) {
            for (int[] size : new int[][] {{1, 1}, {8, 3}, {9, 3}, {300, 257}, {9, 1 << 19}}) {
                List<HostArray> host = StackerTest.numbered(stacker, size[0], size[1]);
                List<DeviceArray> device = host.stream().map(stacker::toDevice).toList();
                for (List<? extends FloatArray> sources : List.of(host, device)) {
                    try (DeviceArray onDevice = stacker.stackOnDevice(sources);
                            HostArray fetched = stacker.stackOnHost(List.of(onDevice));
                            HostArray onHost = stacker.stackOnHost(sources)) {
                        assertThat(onDevice.shape()).isEqualTo(Shape.of(size[0], size[1]));
                        StackerTest.assertCountsUp(fetched, size[0] * size[1]);
                        StackerTest.assertCountsUp(onHost, size[0] * size[1]);
                    }
                }
                device.forEach(DeviceArray::close);
            }
            // Nine sources, their stack, and the one gathered for the host; the last two rounded up from 18 MiB.
            assertThat(stacker.peakDeviceMebibytes()).isEqualTo(18 + 20 + 20);
        }
    }

    private static void queuedUploadsKeepTheirValues() {
        try (Stacker stacker = new Stacker()) {
            HostArray reused = stacker.hostArray(Shape.of(1), 0);
            List<DeviceArray> uploads = new ArrayList<>();
            for (int i = 0; i < 50; i++) {
                reused.values().put(0, i);
                uploads.add(stacker.stackOnDevice(List.of(reused)));
            }
            StackerTest.assertCountsUp(stacker.stackOnHost(uploads), 50);
        }
    }

    private static void refusesMisuse() {
        DeviceArray outlived;
        try (Stacker stacker = new Stacker();
                Stacker other = new Stacker()) {
            HostArray host = stacker.hostArray(Shape.of(1), 1);
            outlived = stacker.toDevice(host);
            assertThatThrownBy(() -> stacker.stackOnDevice(List.of(host, outlived)))
                    .hasMessageContaining("different places");
            assertThatThrownBy(() -> other.stackOnHost(List.of(outlived))).hasMessageContaining("another Stacker");
            DeviceArray closed = stacker.toDevice(host);
            closed.close();
            assertThatThrownBy(() -> stacker.stackOnHost(List.of(closed))).hasMessageContaining("is closed");
        }
        outlived.close();
    }

    private static void workloadsPassTheirOwnChecks() {
        for (List<String> way : List.of(List.of("cpu", "cuda"), List.of("cuda", "cpu"), List.of("cuda", "cuda"))) {
            Map<String, String> params = Map.of("src", way.get(0), "dst", way.get(1), "shape", "28x28", "batch", "10");
            for (ArrayWorkload workload : List.of(ArrayWorkload.stacking(params), ArrayWorkload.copying(params))) {
                try (workload) {
                    workload.startSpan();
                    workload.call();
                    assertThat(workload.endSpan().orElseThrow().secondsPerCall())
                            .isPositive();
                }
            }
        }
    }

    private static void makesTheFewestCalls(StandIn driver) {
        try (Stacker stacker = new Stacker()) {
            List<HostArray> host = StackerTest.numbered(stacker, 9, 4);
            List<DeviceArray> device = host.stream().map(stacker::toDevice).toList();
            BiFunction<String, Supplier<FloatArray>, Long> calls = (name, stack) -> {
                long before = driver.standInCalls(name);
                stack.get().close();
                return driver.standInCalls(name) - before;
            };
            assertThat(calls.apply("cuMemcpyHtoDAsync_v2", () -> stacker.stackOnDevice(host)))
                    .isOne();
            assertThat(calls.apply("cuMemAlloc_v2", () -> stacker.stackOnDevice(host)))
                    .isZero();
            assertThat(calls.apply("cuLaunchKernel", () -> stacker.stackOnDevice(device)))
                    .isOne();
            assertThat(calls.apply("cuMemcpyDtoDAsync_v2", () -> stacker.stackOnDevice(device.subList(0, 8))))
                    .isEqualTo(8);
            assertThat(calls.apply("cuMemcpyDtoHAsync_v2", () -> stacker.stackOnHost(device)))
                    .isOne();
        }
    }

    private static void survivesRunningOutOfMemory(StandIn driver) {
        driver.standInLimit(5000);
        try (Stacker stacker = new Stacker()) {
            stacker.stackOnDevice(StackerTest.numbered(stacker, 1, 1024)).close();
            // Fits only once the pool has let go of the block above.
            DeviceArray kept = stacker.stackOnDevice(StackerTest.numbered(stacker, 1, 512));
            assertThatThrownBy(() -> stacker.stackOnDevice(StackerTest.numbered(stacker, 1, 1024)))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("The CUDA device has too little left");
            StackerTest.assertCountsUp(stacker.stackOnHost(List.of(kept)), 512);
        }
        driver.standInLimit(Long.MAX_VALUE);
    }

    private static void reportsEveryFailingCall(StandIn driver) {
        for (String call : List.of(
                "cuDeviceGet",
                "cuDevicePrimaryCtxRetain",
                "cuStreamCreate",
                "cuMemAlloc_v2",
                "cuMemAllocHost_v2",
                "cuEventCreate",
                "cuEventRecord",
                "cuEventSynchronize",
                "cuMemcpyHtoDAsync_v2",
                "cuMemcpyDtoHAsync_v2",
                "cuModuleLoadData",
                "cuModuleGetFunction",
                "cuLaunchKernel",
                "cuStreamSynchronize")) {
            try (Stacker stacker = new Stacker()) {
                driver.standInFail(call);
                assertThatThrownBy(() -> stacker.stackOnHost(StackerTest.numbered(stacker, 9, 4).stream()
                                .map(stacker::toDevice)
                                .toList()))
                        .hasMessage(call.replace("_v2", "") + " failed with CUDA_ERROR_UNKNOWN.");
                driver.standInFail("");
            }
            assertThat(driver.standInLive()).as(call).isZero();
        }
    }
}
