package dev.tensormark.bench;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.facts.CheckedBy;
import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.common.facts.OutputFinding;
import dev.tensormark.measure.FixtureFacts;
import dev.tensormark.workload.inference.CameraBox;
import dev.tensormark.workload.inference.PacedResult;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/** A box in which every camera runs every model of a load file. The guard of a capacity answer runs it. */
@CheckedBy(BoxPreflight.class)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 2, time = 5)
@Fork(3)
public class CameraBoxBenchmark {

    /** All windows of the slowest model's period, a second's at most, with no pause between them. */
    @Benchmark
    public long serve(Box state) {
        return state.box.serveAtOnce();
    }

    @State(Scope.Benchmark)
    public static class Box {
        @Param(BoxCase.BUILT_IN)
        String load;

        @Param("14")
        String cameras;

        /** How long to serve windows as they come, before any timing, to count the missed deadlines. */
        @Param("0")
        String pacedMillis;

        CameraBox box;

        @Setup
        public void loadCheckAndPace(BenchmarkParams run) {
            BoxCase settings = BoxCase.parse(OneCaller.params(run));
            List<CameraBox.Model> models = settings.models();
            box = new CameraBox(models, settings.cameras());
            FixtureFacts.publish(settings.facts());
            publishEach(box.facts());
            List<InferenceFacts> found =
                    box.facts().stream().map(InferenceFacts::of).toList();
            List<InferenceFacts> unscored =
                    found.stream().filter(model -> model.minScore() == null).toList();
            // A score takes the place of the usual tolerance, which would refuse what it lets pass.
            publishWorstDeviation(unscored.isEmpty() ? found : unscored);
            if (found.stream().noneMatch(model -> model.output() == OutputFinding.NAN)) {
                found.stream()
                        .map(InferenceFacts::minScore)
                        .filter(Objects::nonNull)
                        .min(Comparator.naturalOrder())
                        .ifPresent(score -> FixtureFacts.publish(Map.of("minScore", score)));
            }
            if (!settings.paced().isZero()) {
                // The profile's "misses" budget judges this. Waiting for windows is no work that JMH could time.
                publishWorstMissRate(
                        models, box.pace(settings.paced(), settings.load().spread()));
            }
        }

        @TearDown
        public void close() {
            box.close();
        }

        private static void publishWorstMissRate(List<CameraBox.Model> models, List<PacedResult> results) {
            double worst = 0;
            for (int i = 0; i < models.size(); i++) {
                List<Boolean> misses = results.get(i)
                        .misses(models.get(i).period(), models.get(i).deadline());
                worst = Math.max(worst, (double) Collections.frequency(misses, true) / misses.size());
            }
            FixtureFacts.publish(Map.of("maxMissRate", worst));
        }

        /** Publishes nothing if any model's output could not be compared, since the other models cannot vouch for it. */
        private static void publishWorstDeviation(List<InferenceFacts> models) {
            List<InferenceFacts> compared = models.stream()
                    .filter(model -> model.maxDeviation() != null)
                    .toList();
            if (!compared.isEmpty()
                    && models.stream()
                            .allMatch(model -> compared.contains(model)
                                    || (model.output() != OutputFinding.NAN
                                            && model.output() != OutputFinding.DIFFERS))) {
                FixtureFacts.publish(Map.of(
                        "maxDeviation",
                        compared.stream()
                                .mapToDouble(model -> requireNonNull(model.maxDeviation()))
                                .max()
                                .orElseThrow(),
                        "maxRelativeDeviation",
                        compared.stream()
                                .mapToDouble(model -> requireNonNull(model.maxRelativeDeviation()))
                                .max()
                                .orElseThrow(),
                        "minSnrDb",
                        compared.stream()
                                .mapToDouble(model -> requireNonNull(model.minSnrDb()))
                                .min()
                                .orElseThrow()));
            }
        }

        private static void publishEach(List<Map<String, Object>> byModel) {
            Map<String, Object> all = new TreeMap<>();
            IntStream.range(0, byModel.size())
                    .forEach(i -> byModel.get(i).forEach((name, value) -> all.put(name + "@" + (i + 1), value)));
            FixtureFacts.publish(all);
        }
    }
}
