package dev.tensormark.workload.inference;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.model.check.InferenceCase;
import dev.tensormark.serve.machine.ProcessUsage;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.lang3.ObjectUtils;

/** Several models that every camera runs, each on threads of its own, which the system schedules. Owns their servers. */
public final class CameraBox implements AutoCloseable {
    private static final Duration SECOND = Duration.ofSeconds(1);

    /** Time for every thread to be waiting when the first windows are due. */
    private static final Duration HEAD_START = Duration.ofMillis(50);

    private final List<Model> models;
    private final List<CameraServer> servers = new ArrayList<>();
    private final ExecutorService callers;

    /** The parameters are an inference case's, with {@code streams}. */
    public record Model(Map<String, String> params, Duration period, Duration deadline) implements Serializable {}

    /** Loads, checks and warms up every model. It throws as {@link Inference} does. */
    public CameraBox(List<Model> models, int cameras) {
        this.models = models;
        callers = Executors.newFixedThreadPool(models.size());
        try {
            for (Model model : models) {
                Map<String, String> params = new TreeMap<>(model.params);
                params.put("cameras", String.valueOf(cameras));
                if (models.size() > 1) {
                    params.put(InferenceCase.BESIDE_OTHERS, "");
                }
                servers.add(CameraServer.start(params));
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Each model's, as {@link Inference#check} gives them. */
    public List<Map<String, Object>> facts() {
        return servers.stream().map(CameraServer::facts).toList();
    }

    /** Serves the windows of the slowest model's period, or of a second if that is less, with no pause. Returns the rounds served. */
    public long serveAtOnce() {
        Duration span = ObjectUtils.min(SECOND, slowestPeriod());
        long[] rounds = models.stream()
                .mapToLong(model -> Math.max(1, periodsIn(span, model)))
                .toArray();
        onEveryModel(i ->
                LongStream.range(0, rounds[i]).forEach(round -> servers.get(i).serve()));
        return LongStream.of(rounds).sum();
    }

    /** Serves windows as they come for so long, after a second of the same that lets the JVM's compilers finish. */
    public List<PacedResult> pace(Duration length, boolean spread) {
        run(model -> SECOND.dividedBy(model.period), spread, HEAD_START);
        Duration cpuBefore = ProcessUsage.cpuTime().orElse(Duration.ZERO);
        // An engine that has been idle is slower, so the first windows too come after a pause.
        List<Pacer> pacers = run(
                model -> Math.max(1, periodsIn(length, model)),
                spread,
                ObjectUtils.median(HEAD_START, slowestPeriod(), SECOND));
        long cpuNanos =
                ProcessUsage.cpuTime().orElse(Duration.ZERO).minus(cpuBefore).toNanos();
        // What the calling threads did not use was used by the engines' pools, in step with their sizes and work.
        double pooled = Math.max(
                0, cpuNanos - pacers.stream().mapToLong(Pacer::cpuNanos).sum());
        double[] weights = IntStream.range(0, pacers.size())
                .mapToDouble(i -> (requireNonNullElse(
                                        InferenceFacts.of(servers.get(i).facts())
                                                .threads(),
                                        1)
                                - 1.0)
                        * pacers.get(i).callNanos())
                .toArray();
        double allWeights = Math.max(1, DoubleStream.of(weights).sum());
        return IntStream.range(0, pacers.size())
                .mapToObj(i -> {
                    Pacer pacer = pacers.get(i);
                    List<PacedResult.Wait> waits = pacer.waits();
                    // An overloaded model works on for a while after its last period.
                    double span = Math.max(
                            (double) waits.size() * models.get(i).period.toNanos(),
                            (double) pacer.callNanos()
                                    / servers.get(i).settings().streams());
                    return new PacedResult(
                            waits,
                            pacer.busy(),
                            (pacer.cpuNanos() + pooled * weights[i] / allWeights)
                                    / span
                                    / Runtime.getRuntime().availableProcessors());
                })
                .toList();
    }

    @Override
    public void close() {
        callers.shutdown();
        servers.forEach(CameraServer::close);
    }

    private List<Pacer> run(ToLongFunction<Model> periods, boolean spread, Duration pause) {
        long start = System.nanoTime() + pause.toNanos();
        List<Pacer> pacers = IntStream.range(0, models.size())
                .mapToObj(i -> new Pacer(
                        servers.get(i),
                        models.get(i),
                        spread,
                        start,
                        Math.toIntExact(periods.applyAsLong(models.get(i)))))
                .toList();
        onEveryModel(i -> pacers.get(i).run());
        return pacers;
    }

    private void onEveryModel(IntConsumer work) {
        CompletableFuture.allOf(IntStream.range(0, models.size())
                        .mapToObj(i -> CompletableFuture.runAsync(() -> work.accept(i), callers))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    private Duration slowestPeriod() {
        return models.stream().map(Model::period).reduce(Duration.ZERO, ObjectUtils::max);
    }

    private static long periodsIn(Duration span, Model model) {
        return Math.round((double) span.toNanos() / model.period.toNanos());
    }
}
