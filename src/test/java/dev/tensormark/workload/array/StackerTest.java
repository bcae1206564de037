package dev.tensormark.workload.array;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tensormark.common.Shape;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.workload.Nd4jBackend;
import java.lang.ref.WeakReference;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nd4j.linalg.api.ndarray.INDArray;

class StackerTest {
    private final Stacker stacker = new Stacker();

    @AfterEach
    void close() {
        stacker.close();
    }

    static List<HostArray> numbered(Stacker stacker, int count, int length) {
        return IntStream.range(0, count)
                .mapToObj(index -> {
                    float[] values = new float[length];
                    for (int i = 0; i < length; i++) {
                        values[i] = index * length + i;
                    }
                    return stacker.hostArray(Shape.of(length), values);
                })
                .toList();
    }

    static void assertCountsUp(HostArray array, int length) {
        FloatBuffer values = array.values();
        assertThat(values.remaining()).isEqualTo(length);
        assertThat(IntStream.range(0, length)
                        .filter(i -> values.get(i) != (float) i)
                        .findFirst())
                .isEmpty();
    }

    /** The larger ones are copied by several threads, in parts that end inside arrays. */
    @SuppressWarnings("JdkObsolete") // A list without random access.
    @ParameterizedTest
    @CsvSource({"1,1", "10,784", "1000,783", "3,300001", "1,1048576", "7,10001", "30000,21", "1100,1", "100001,3"})
    void stacks(int count, int length) {
        List<HostArray> arrays = new LinkedList<>(numbered(stacker, count, length));
        // A stack that follows another at once is shared out from a smaller size.
        for (HostArray result :
                Stream.generate(() -> stacker.stackOnHost(arrays)).limit(5).toList()) {
            assertThat(result.shape()).isEqualTo(Shape.of(count, length));
            assertCountsUp(result, count * length);
        }
    }

    @Test
    void aStackerKeepsNoArrayOfAFinishedStack() throws Exception {
        List<HostArray> arrays = new ArrayList<>(numbered(stacker, 4, 1 << 20));
        stacker.stackOnHost(arrays).close();
        WeakReference<HostArray> source = new WeakReference<>(arrays.get(0));
        arrays.clear();
        ChildJvm.await("the source to be collected", () -> {
            System.gc();
            return source.get() == null;
        });
    }

    @Test
    void liveResultsNeverShareMemory() {
        Random random = new Random(4);
        Map<HostArray, Float> live = new LinkedHashMap<>();
        for (int step = 0; step < 3000; step++) {
            float[] values = new float[1 + random.nextInt(300)];
            Arrays.fill(values, step);
            try (HostArray source = stacker.hostArray(Shape.of(values.length), values)) {
                live.put(stacker.stackOnHost(List.of(source, source)), (float) step);
            }
            if (live.size() > 20) {
                HostArray some = List.copyOf(live.keySet()).get(random.nextInt(live.size()));
                float[] found = new float[some.values().remaining()];
                some.values().get(found);
                assertThat(found).containsOnly(live.remove(some));
                some.close();
                some.close();
            }
        }
    }

    @Test
    void theNd4jViewSharesTheMemory() {
        assumeTrue(Nd4jBackend.obstacle() == null);
        HostArray result = stacker.stackOnHost(numbered(stacker, 2, 3));
        INDArray view = result.toNd4j();
        assertThat(view.toFloatMatrix()).isDeepEqualTo(new float[][] {{0, 1, 2}, {3, 4, 5}});
        view.addi(10);
        assertThat(result.values().get(5)).isEqualTo(15);
    }

    @Test
    void refusesBadLists() {
        HostArray wide = stacker.hostArray(Shape.of(1, 2), 1, 2);
        HostArray tall = stacker.hostArray(Shape.of(2, 1), 1, 2);
        assertThatThrownBy(() -> stacker.stackOnHost(List.of())).hasMessageContaining("nothing to stack");
        assertThatThrownBy(() -> stacker.stackOnHost(List.of(wide, tall)))
                .hasMessageContaining("Array 1 has shape 2x1");
        assertThatThrownBy(() -> stacker.hostArray(Shape.of(3), 1)).hasMessageContaining("does not fit 1 values");
        assertThatThrownBy(() -> stacker.stackOnHost(
                        Collections.nCopies(4096, numbered(stacker, 1, 1 << 18).get(0))))
                .hasMessageContaining("4096x262144 would pass the limit of 2 GiB");
    }

    @Test
    void refusesUseAfterClosing() {
        HostArray array = stacker.hostArray(Shape.of(1), 1);
        array.close();
        assertThatThrownBy(array::values).hasMessageContaining("array is closed");
        assertThatThrownBy(() -> stacker.stackOnHost(List.of(array))).hasMessageContaining("array is closed");
        stacker.close();
        assertThatThrownBy(() -> stacker.hostArray(Shape.of(1), 1)).hasMessageContaining("Stacker is closed");
    }

    @Test
    void thePoolRoundsUpLittleAndKeepsNoMoreThanItsLimit() {
        List<int[]> allocated = new ArrayList<>();
        Pool<int[]> pool = new Pool<>(
                new Pool.Memory<>() {
                    @Override
                    public Optional<int[]> allocate(int bytes) {
                        allocated.add(new int[] {bytes});
                        return Optional.of(allocated.get(allocated.size() - 1));
                    }

                    @Override
                    public void free(int[] block) {
                        assertThat(allocated.remove(block)).isTrue();
                    }

                    @Override
                    public String advice() {
                        return "";
                    }
                },
                100_000);
        Random random = new Random(5);
        for (int i = 0; i < 5000; i++) {
            int bytes = i == 0 ? Pool.MAX_BYTES : 1 + random.nextInt(1 << (1 + random.nextInt(30)));
            int[] block = pool.take(bytes);
            assertThat((double) block[0]).isBetween((double) bytes, Math.max(256, bytes * 1.25));
            pool.giveBack(block, bytes);
            assertThat(allocated.stream().mapToLong(idle -> idle[0]).sum()).isLessThanOrEqualTo(100_000);
        }
        pool.close();
        assertThat(allocated).isEmpty();
    }

    @Test
    @Tag("slow")
    void aCaseTooLargeForMemoryIsUnavailable(@TempDir Path folder) throws Exception {
        ChildJvm.Exit exit = new ChildJvm(folder)
                .withOptions("-XX:MaxDirectMemorySize=16m")
                .tensormark(
                        "run",
                        "--tables",
                        "copyLimit",
                        "--profile",
                        "smoke",
                        "-p",
                        "src=cpu",
                        "-p",
                        "dst=cpu",
                        "-p",
                        "shape=4096x4096",
                        "-p",
                        "batch=1");
        assertThat(exit.out()).contains("unavailable", "Out of memory for an array of 64 MB", "MaxDirectMemorySize");
    }
}
