package dev.tensormark.workload.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tensormark.common.WorkloadException;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.workload.meter.MeterBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TrainerTest {
    private final List<String> events = new ArrayList<>();

    @TempDir
    Path folder;

    @Test
    void hooksSurroundEachStepUntilStopped() {
        Callback watcher = new Callback() {
            @Override
            public void onEpochStart(Trainer trainer) {
                events.add("epoch " + trainer.epoch());
            }

            @Override
            public void onBeforeOptimizerStep(Trainer trainer) {
                events.add("loss " + trainer.loss());
                if (trainer.steps() == 2) {
                    trainer.stop();
                }
            }

            @Override
            public void onFitEnd(Trainer trainer) {
                events.add("end after " + trainer.steps());
            }
        };
        assertThat(new Trainer(5, List.of(watcher)).fit(module(7, 8))).isEqualTo(7);
        assertThat(String.join(", ", events))
                .isEqualTo(
                        "epoch 0, backward, loss 7.0, step, backward, loss 8.0, step, epoch 1, backward, loss 7.0, step, end after 3");
    }

    @Test
    void theLoggerFillsMetersEachStep() {
        MeterBuffer meters = new MeterBuffer();
        new Trainer(3, List.of(new MeterLogger(meters))).fit(module(1, 2));
        assertThat(meters.meter("loss").total()).isEqualTo(9);
        assertThat(meters.filtered()).containsOnlyKeys("forward_time", "backward_time", "step_time");
        assertThat(meters.meter("step_time").count()).isEqualTo(6);
    }

    @ParameterizedTest
    @EnumSource(value = Loop.class, names = "DL4J", mode = EnumSource.Mode.EXCLUDE)
    void aLossOfNanFailsTheFit(Loop loop) {
        assertThatThrownBy(() -> loop.fit(module(1, Float.NaN), 2))
                .isInstanceOf(WorkloadException.class)
                .hasMessageContaining("NaN in epoch 0, batch 1");
    }

    @Test
    void lossesThatDifferInTheLastBitAreNoParity() {
        assertThatThrownBy(() -> TrainingWorkload.requireParity(1, Loop.TRAINER, Math.nextUp(1f)))
                .hasMessageContaining("do not do the same work");
    }

    @Test
    @Tag("slow")
    void aRunRepeatsForItsSeed() {
        try (TrainingWorkload workload = TrainingWorkload.prepare(Map.of("loop", " Trainer-Logged", "batch", "70"))) {
            assertThat(workload.train(4)).isEqualTo(workload.train(4)).isNotEqualTo(workload.train(5));
        }
    }

    @Test
    @Tag("slow")
    void aRunFolderGetsTheScriptsFilesAndReportRestoresThem() throws Exception {
        ChildJvm jvm = new ChildJvm(folder);
        ChildJvm.Exit exit = jvm.tensormark(
                "run",
                "--tables",
                "Training",
                "--profile",
                "smoke",
                "-p",
                "task=rnn",
                "-p",
                "loop=trainer",
                "-p",
                "batch=auto");
        assertThat(exit.out())
                .as(exit.err())
                .containsPattern("rnn +trainer +30 \\(auto\\)")
                .contains("Data: generated");
        Path figure = folder.resolve("results/latest/figure-parity-times.png");
        assertThat(figure.resolveSibling("dump-times_rnn.csv")).content().startsWith("run,trainer\n1,");
        Files.deleteIfExists(figure);
        ChildJvm.Exit report = jvm.tensormark("report", "results/latest");
        assumeTrue(!report.err().contains("cannot draw"), report.err());
        assertThat(javax.imageio.ImageIO.read(figure.toFile()).getWidth()).isEqualTo(960);
    }

    private TrainingModule module(float... losses) {
        return new TrainingModule() {
            @Override
            public int batchesInAnEpoch() {
                return losses.length;
            }

            @Override
            public float trainingStep(int batch) {
                return losses[batch];
            }

            @Override
            public void backward() {
                events.add("backward");
            }

            @Override
            public Optimizer configureOptimizer() {
                return () -> events.add("step");
            }
        };
    }
}
