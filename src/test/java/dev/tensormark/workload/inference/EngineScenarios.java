package dev.tensormark.workload.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.sun.management.ThreadMXBean;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.model.check.Lane;
import dev.tensormark.serve.graph.TestModels;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import oshi.SystemInfo;

/** What {@link EngineTest} checks in a JVM of its own. Takes a scenario and the parameters that differ. */
final class EngineScenarios {
    private static final long MEBIBYTE = 1 << 20;

    private EngineScenarios() {}

    public static void main(String[] args) {
        Map<String, String> params = TestModels.params(Arrays.copyOfRange(args, 1, args.length));
        try (Inference inference = Inference.prepare(params)) {
            inference.load();
            switch (args[0]) {
                case "answer" -> answer(inference, params);
                case "stream" -> stream(inference);
                case "calls" -> calls(inference);
                case "loads" -> loads(inference);
                default -> throw new IllegalArgumentException(args[0]);
            }
        } catch (UnavailableException e) {
            System.out.println("unavailable: " + e.getMessage());
        }
    }

    private static void answer(Inference inference, Map<String, String> params) {
        Map<String, Object> facts = inference.check();
        assertThat(facts)
                .containsEntry("device", "cpu")
                .containsEntry("threads", 1)
                .containsEntry("shapes", params.get("shapes"));
        assertThat((double) facts.get("maxDeviation"))
                .isLessThan(facts.get("precision").equals("f32") ? 1e-6 : 1e-2);

        assertThat(facts).containsEntry("output", "agrees");
        assertThat(inference.call()).isEqualTo(1);
        inference.unload();
        inference.unload();
        assertThatThrownBy(inference::call).isInstanceOf(IllegalStateException.class);
        System.out.println("precision: " + facts.get("precision"));
    }

    /** The model is the accumulator with a decay of a half, and the samples count up from 1. */
    private static void stream(Inference inference) {
        double state = 0;
        Lane lane = inference.model.wholeLane();
        for (int call = 0; call < 200; call++) {
            state = state / 2 + 2 * call + 1;
            assertThat(inference.model.callAndRead(lane).get(0).tensor().get(0)).isCloseTo(2 * state, within(1e-3));
        }
        assertThat(inference.check())
                .containsEntry("output", "agrees")
                .containsEntry("checkedCalls", 200)
                .containsEntry("inputData", "given");
        calls(inference);
    }

    private static void calls(Inference inference) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long calls = growth(100_000, inference::call);
        long heapBefore = threads.getCurrentThreadAllocatedBytes();
        IntStream.range(0, 1000).forEach(i -> inference.call());
        long heapPerCall = (threads.getCurrentThreadAllocatedBytes() - heapBefore) / 1000;
        System.out.printf("%d bytes a call; resident growth %d KiB%n", heapPerCall, calls >> 10);
        assertThat(heapPerCall).isLessThanOrEqualTo(1024);
        assertThat(calls).isLessThan(4 * MEBIBYTE);
    }

    private static void loads(Inference inference) {
        long cycles = growth(200, () -> {
            inference.unload();
            inference.load();
            inference.call();
        });
        System.out.printf("resident growth %d KiB%n", cycles >> 10);
        assertThat(cycles).isLessThan(48 * MEBIBYTE);
    }

    /** The first quarter lets the JIT compiler and the allocators reach their working size. */
    private static long growth(int times, Runnable action) {
        IntStream.range(0, times / 4).forEach(i -> action.run());
        resident();
        long before = resident();
        IntStream.range(0, times).forEach(i -> action.run());
        return resident() - before;
    }

    private static long resident() {
        return new SystemInfo().getOperatingSystem().getCurrentProcess().getResidentSetSize();
    }
}
