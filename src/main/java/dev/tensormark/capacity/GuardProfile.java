package dev.tensormark.capacity;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.report.layout.JsonLayout;
import dev.tensormark.result.CapacityAnswer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apiguardian.api.API;

/** A profile with a capacity answer's setting and cameras in a tight loop, which ab can compare and run holds to the budget. */
@API(status = INTERNAL)
public final class GuardProfile {
    /** Enough rounds for a p95, over all the guard's forks. */
    private static final int GUARDED_ROUNDS = 200;

    private static final int GUARD_FORKS = 4;

    private GuardProfile() {}

    public static String of(CapacityAnswer answer) {
        Map<String, String> params = new TreeMap<>(answer.params());
        params.put("periodMillis", "0");
        long limit = (long) Math.min(answer.budgetMs(), answer.periodMs());
        String include = CameraForks.BENCHMARK;
        Map<String, Object> profile = new LinkedHashMap<>();
        profile.put("formatVersion", 1);
        profile.put("description", new CapacityReport(answer).verdict());
        profile.put(
                "settings",
                new TreeMap<>(Map.of(
                        "forks",
                        GUARD_FORKS,
                        "iterations",
                        1,
                        "time",
                        Math.max(1000, limit * GUARDED_ROUNDS / GUARD_FORKS) + "ms")));
        profile.put("benchmarks", List.of(new TreeMap<>(Map.of("include", include, "params", params))));
        profile.put("gate", List.of(new TreeMap<>(Map.of("include", include, "budgets", Map.of("p95", limit + "ms")))));
        return JsonLayout.document(profile);
    }
}
