package dev.tensormark.workload.inference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.common.Shape;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.serve.graph.TestGraph;
import dev.tensormark.testing.NeedsOnnxRuntime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generated models, one of whose outputs is damaged. */
@NeedsOnnxRuntime
class DamagedOutputTest {
    private static final int MODELS = 400;

    @TempDir
    Path folder;

    private enum Damage {
        SCALED,
        SHIFTED,
        PERMUTED,
        ZEROED
    }

    @Test
    void theCheckNeverClearsADamagedOutputAndAlwaysClearsTheOther() throws IOException {
        for (int seed = 0; seed < MODELS; seed++) {
            Random random = new Random(seed * 7919L);
            long[] shape = LongStream.concat(LongStream.of(1), random.longs(random.nextInt(1, 4), 2, 13))
                    .toArray();
            int axis = random.nextInt(1, shape.length);
            int channels = (int) shape[axis];
            double[] sizes = random.doubles(channels, -2, 12)
                    .map(power -> Math.pow(10, power))
                    .toArray();
            String activation = List.of("Identity", "Sigmoid", "Softplus").get(random.nextInt(3));
            Damage damage = Damage.values()[seed % Damage.values().length];
            int channel = random.nextInt(channels);
            // Every other new model also has the rounding of another engine.
            double rounding = random.nextBoolean() ? 1 : 1 + 3e-7;
            double[] scaled =
                    DoubleStream.of(sizes).map(size -> size * rounding).toArray();
            double[] shifts = new double[channels];
            long[] order = LongStream.range(0, channels).toArray();
            switch (damage) {
                case SCALED -> scaled[channel] *= List.of(0.5, 0.9, 1.1, -1.0).get(random.nextInt(4));
                case SHIFTED -> shifts[channel] = sizes[channel] / 4;
                case PERMUTED -> ArrayUtils.swap(order, channel, (channel + random.nextInt(1, channels)) % channels);
                case ZEROED -> scaled[channel] = 0;
            }
            String dims = StringUtils.join(shape, ',');
            String[] outputs = {"y:float32:" + dims, "whole:float32:" + dims};
            ArrayUtils.shuffle(outputs, random);
            Path old = model(
                            seed,
                            shape,
                            axis,
                            activation,
                            sizes,
                            new double[channels],
                            LongStream.range(0, channels).toArray())
                    .write(folder.resolve("old.onnx"), outputs);
            Path next = model(seed, shape, axis, activation, scaled, shifts, order)
                    .write(folder.resolve("new.onnx"), outputs);

            try (Inference inference =
                    Inference.prepare(Map.of("model", next.toString(), "reference", old.toString(), "threads", "1"))) {
                inference.load();
                assertThat(AccuracyLimit.ofShare(0.01).judge(inference.check()))
                        .as(
                                "seed %d: %s channel %d of %s along %d of %s",
                                seed, damage, channel, Arrays.toString(sizes), axis, dims)
                        .hasSize(2)
                        .allMatch(
                                ruling -> ruling.output().name().equals("y") ? ruling.isFailed() : ruling.isCleared());
            }
        }
    }

    private static TestGraph model(
            int seed, long[] shape, int axis, String activation, double[] sizes, double[] shifts, long[] order) {
        long[] along = IntStream.range(0, shape.length)
                .mapToLong(other -> other == axis ? shape[axis] : 1)
                .toArray();
        return new TestGraph("x:float32:1,8")
                .normal("w", seed, 8, Shape.of(shape).elements())
                .row("tame", 0.35)
                .longs("shape", shape)
                .floats("sizes", sizes, along)
                .floats("shifts", shifts, along)
                .longs("order", order)
                .nodes(
                        "m = MatMul(x w)",
                        "t = Mul(m tame)",
                        "r = Reshape(t shape)",
                        "whole = " + activation + "(r)",
                        "s = Mul(whole sizes)",
                        "b = Add(s shifts)",
                        "y = Gather(b order) axis=" + axis);
    }
}
