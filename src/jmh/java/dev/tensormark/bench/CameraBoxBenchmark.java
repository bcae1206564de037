package dev.tensormark.bench;

import dev.tensormark.common.facts.CheckedBy;
import dev.tensormark.measure.FixtureFacts;
import dev.tensormark.workload.inference.CameraBox;
import dev.tensormark.workload.inference.PacedResult;
import java.util.Collections;
import java.util.List;
import java.util.Map;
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

        private static void publishEach(List<Map<String, Object>> byModel) {
            Map<String, Object> all = new TreeMap<>();
            IntStream.range(0, byModel.size())
                    .forEach(i -> byModel.get(i).forEach((name, value) -> all.put(name + "@" + (i + 1), value)));
            FixtureFacts.publish(all);
        }
    }
}
