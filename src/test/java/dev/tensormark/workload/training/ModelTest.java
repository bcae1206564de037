package dev.tensormark.workload.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.common.Team;
import dev.tensormark.workload.training.layer.Blas;
import dev.tensormark.workload.training.layer.Elementwise;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ModelTest {
    private static final int STEPS = 20;
    private static final Team TEAM = new Team(2);
    private static JsonNode pytorch;

    @org.junit.jupiter.api.BeforeAll
    static void start() throws IOException {
        Blas.start(1);
        pytorch = new ObjectMapper().readTree(ModelTest.class.getResourceAsStream("pytorch.json"));
    }

    @Test
    void tanhIsCloseAndSaturatesExactly() {
        float[] x = new float[40_001];
        for (int i = 0; i < x.length; i++) {
            x[i] = (i - 20_000) / 1000f;
        }
        float[] y = new float[x.length];
        Elementwise.tanh(x, y, x.length);
        assertThat(IntStream.range(0, x.length)
                        .mapToDouble(i -> Math.abs(y[i] - Math.tanh(x[i])))
                        .max()
                        .orElseThrow())
                .isLessThan(4e-7);
        assertThat(List.of(y[0], y[20_000], y[40_000])).containsExactly(-1f, 0f, 1f);
    }

    @ParameterizedTest
    @EnumSource(Task.class)
    void gradientsMatchFiniteDifferences(Task task) {
        // The last batch is a short one.
        try (Examples examples = task == Task.RNN ? GeneratedData.sequences() : scaledImages(300);
                Model model = task.newModel(examples, 56, 1, TEAM)) {
            model.trainingStep(5);
            model.backward();
            SplittableRandom random = new SplittableRandom(3);
            for (int p = 0; p < model.store.parameters().size(); p++) {
                float[] gradient = model.store.parameters().get(p).gradient();
                for (int trial = 0; trial < 6; trial++) {
                    float[] step = new float[gradient.length];
                    double expected = 0;
                    for (int i = 0; i < step.length; i++) {
                        step[i] = (float) (random.nextGaussian() * 0.03 / Math.sqrt(step.length));
                        expected += step[i] * gradient[i];
                    }
                    double found = (lossAfter(task, examples, p, step, 1) - lossAfter(task, examples, p, step, -1)) / 2;
                    assertThat(found)
                            .as("parameter %d", p)
                            .isCloseTo(expected, within(5e-7 + 0.003 * Math.abs(expected)));
                }
            }
        }
    }

    /** The last batch has two rows, which is fewer than the threads. */
    @ParameterizedTest
    @EnumSource(Task.class)
    void theNumberOfThreadsChangesOnlyTheRounding(Task task) {
        try (Examples examples = task == Task.RNN ? GeneratedData.sequences() : scaledImages(300)) {
            float[] losses = new float[3];
            for (int i = 0; i < losses.length; i++) {
                try (Model model = task.newModel(examples, 149, 1, new Team(task.teamSize(1 + 3 * i, 149)))) {
                    Loop.VANILLA.fit(model, 1);
                    losses[i] = model.trainingStep(0);
                }
            }
            assertThat(losses)
                    .containsExactly(new float[] {losses[0], losses[0], losses[0]}, within(2e-3f * losses[0]));
        }
    }

    @Test
    void theRnnFollowsPyTorch() {
        assertLosses(Task.RNN, GeneratedData.sequences(), "rnn", STEPS, 1e-4);
    }

    @Test
    void theMnistModelFollowsPyTorchOnScaledPixels() {
        assertLosses(Task.MNIST, scaledImages(STEPS * 128), "mnistScaled", STEPS, 1e-4);
    }

    /**
     * Raw pixels make training chaotic: after three steps, PyTorch in float32 no longer follows itself in float64. From
     * the first update on, the loss also shows how this processor's matrix kernels round.
     */
    @Test
    void theMnistModelFollowsPyTorchOnRawPixels() {
        assertLosses(Task.MNIST, Examples.of(GeneratedData.images(STEPS * 128)), "mnist", 1, 1e-4);
        assertLosses(Task.MNIST, Examples.of(GeneratedData.images(STEPS * 128)), "mnist", 3, 2e-3);
        assertThat(Math.abs(pytorch.get("mnist").get(3).asDouble()
                                / pytorch.get("mnistInFloat64").get(3).asDouble()
                        - 1))
                .isGreaterThan(1e-4);
    }

    @Test
    void theGeneratedImagesCanBeLearnt() {
        try (Examples examples = Examples.of(GeneratedData.images(12_800));
                MnistModel model = new MnistModel(examples, 128, 0, TEAM)) {
            assertThat(model.accuracy(examples)).isLessThan(0.2);
            Loop.VANILLA.fit(model, 1);
            assertThat(model.accuracy(examples)).isGreaterThan(0.7);
        }
    }

    /** On scaled pixels, since raw ones make accuracy a lottery. Even so, a change in rounding moves it by a point or two. */
    @Test
    void fashionMnistIsLearntAsWellAsByPyTorch() {
        Path folder = Path.of(System.getProperty("tensormark.test.fashionMnist", "/usr/share/datasets/fashion-mnist"));
        assumeTrue(Files.isDirectory(folder), "Needs Debian's dataset-fashion-mnist");
        try (Examples train = Examples.of(IdxFiles.find(folder, "train").read());
                Examples test = Examples.of(IdxFiles.find(folder, "t10k").read())) {
            train.inputs().array().divi(256);
            test.inputs().array().divi(256);
            double ours = 0;
            double theirs = 0;
            for (int seed = 0; seed < 3; seed++) {
                try (MnistModel model = new MnistModel(train, 128, seed, TEAM)) {
                    Loop.VANILLA.fit(model, 2);
                    ours += model.accuracy(test) / 3;
                    theirs += pytorch.get("fashionAccuracyScaled").get(seed).asDouble() / 3;
                }
            }
            System.out.println("Fashion-MNIST accuracy: " + ours + ", and with PyTorch " + theirs);
            assertThat(ours).isCloseTo(theirs, within(0.05));
        }
    }

    @ParameterizedTest
    @EnumSource(Task.class)
    void aStepAllocatesNothing(Task task) {
        var threads = (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
        try (Examples examples = task == Task.RNN ? GeneratedData.sequences() : scaledImages(1280);
                // Waking a helper allocates, and how often one falls asleep depends on the machine.
                Model model = task.newModel(examples, task.usualBatch, 0, new Team(1))) {
            long[] bytes = new long[3];
            for (int i = 0; i < bytes.length; i++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                Loop.TRAINER_LOGGED.fit(model, i == 2 ? 21 : 1);
                bytes[i] = threads.getCurrentThreadAllocatedBytes() - before;
            }
            assertThat((bytes[2] - bytes[1]) / 200.0)
                    .as("bytes in each further step")
                    .isLessThan(8);
        }
    }

    @ParameterizedTest
    @EnumSource(Task.class)
    void dl4jLearnsWithTheSameArchitecture(Task task) {
        try (Examples examples = task == Task.RNN ? GeneratedData.sequences() : scaledImages(256);
                Model ours = task.newModel(examples, task.usualBatch, 0, TEAM)) {
            Dl4jTraining dl4j = Dl4jTraining.of(task, examples, task.usualBatch).firstBatchOnly();
            long parameters = ours.store.parameters().stream()
                    .mapToLong(one -> one.values().length)
                    .sum();
            // Its LSTM has one bias where PyTorch has two, and it counts batch norm's running statistics.
            assertThat(dl4j.newNetwork(0).numParams()).isEqualTo(task == Task.RNN ? parameters - 80 : parameters + 256);
            assertThat(dl4j.fit(0, 6)).isLessThan(0.9f * dl4j.fit(0, 1));
        }
    }

    private static void assertLosses(Task task, Examples examples, String name, int steps, double tolerance) {
        try (examples;
                Model model = task.newModel(examples, task.usualBatch, 1, TEAM)) {
            Optimizer optimizer = model.configureOptimizer();
            for (int step = 0; step < steps; step++) {
                double expected = pytorch.get(name).get(step).asDouble();
                assertThat((double) model.trainingStep(step % model.batchesInAnEpoch()))
                        .as("loss %d", step)
                        .isCloseTo(expected, within(tolerance * expected));
                model.backward();
                optimizer.step();
            }
        }
    }

    /** A new model from the same seed also draws the same dropout mask. */
    private static double lossAfter(Task task, Examples examples, int parameter, float[] step, int sign) {
        try (Model model = task.newModel(examples, 56, 1, TEAM)) {
            float[] values = model.store.parameters().get(parameter).values();
            for (int i = 0; i < values.length; i++) {
                values[i] += sign * step[i];
            }
            return model.trainingStep(5);
        }
    }

    private static Examples scaledImages(int count) {
        Examples examples = Examples.of(GeneratedData.images(count));
        examples.inputs().array().divi(256);
        return examples;
    }
}
