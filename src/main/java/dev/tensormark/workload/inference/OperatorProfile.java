package dev.tensormark.workload.inference;

import dev.tensormark.serve.engine.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Where a case's calls spend their time, by its engine's own profiler.
 *
 * @param facts as {@link Inference#check} gives them
 * @param callSeconds the mean of a whole call, with the profiler on
 */
public record OperatorProfile(Map<String, Object> facts, int calls, double callSeconds, List<Engine.NodeTime> nodes) {
    private static final int WARM_UP_CALLS = 5;
    private static final int ROUNDS = 10;
    private static final int MOST_CALLS_IN_A_ROUND = 20;
    private static final long ROUND_NANOS = 250_000_000;

    /** An engine's threads spin for a while after a call, which would slow the next case's. */
    private static final long REST_NANOS = 60_000_000;

    /** The cases take turns, so that all meet the same machine. It throws as {@link Inference} does. */
    public static List<OperatorProfile> of(List<Map<String, String>> cases) {
        List<Inference> loaded = new ArrayList<>();
        try {
            List<Map<String, Object>> facts = new ArrayList<>();
            for (Map<String, String> params : cases) {
                Inference inference = Inference.prepare(params);
                loaded.add(inference);
                // The check has a session of its own, since a long one would fill the profiler.
                inference.load();
                facts.add(inference.check());
                inference.unload();
                inference.model.load(true);
                IntStream.range(0, WARM_UP_CALLS).forEach(call -> inference.call());
            }
            long[] nanos = new long[cases.size()];
            for (int turn = 0; turn < ROUNDS * cases.size(); turn++) {
                LockSupport.parkNanos(cases.size() > 1 ? REST_NANOS : 0);
                nanos[turn % nanos.length] += round(loaded.get(turn % nanos.length));
            }
            return IntStream.range(0, cases.size())
                    .mapToObj(i -> {
                        int calls = (int) loaded.get(i).calls() - WARM_UP_CALLS;
                        return new OperatorProfile(
                                facts.get(i),
                                calls,
                                nanos[i] / 1e9 / calls,
                                loaded.get(i).model.session().nodeTimes(WARM_UP_CALLS));
                    })
                    .toList();
        } finally {
            loaded.forEach(Inference::close);
        }
    }

    private static long round(Inference inference) {
        long start = System.nanoTime();
        for (int call = 0; call < MOST_CALLS_IN_A_ROUND && System.nanoTime() - start < ROUND_NANOS; call++) {
            inference.call();
        }
        return System.nanoTime() - start;
    }
}
