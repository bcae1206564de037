package dev.tensormark.capacity;

import dev.tensormark.plan.Quantities;
import dev.tensormark.report.layout.JsonLayout;
import dev.tensormark.result.AtomicFiles;
import dev.tensormark.result.CapacityAnswer;
import dev.tensormark.result.GateRule;
import dev.tensormark.workload.UserPaths;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A profile that guards a capacity answer. One model's cameras are served in a tight loop where that is the same test, and else paced. */
public final class GuardProfile {
    public static final String FILE_NAME = "profile.json";
    private static final String LOAD_NAME = "settled-load.json";

    /** Enough rounds for a p95, over all the guard's forks. */
    private static final int GUARDED_ROUNDS = 200;

    private static final int GUARD_FORKS = 4;

    private GuardProfile() {}

    public static String of(CapacityAnswer answer) {
        Map<String, String> params = new TreeMap<>(answer.params());
        params.put("periodMillis", "0");
        long limit = (long) Math.min(answer.budgetMs(), answer.periodMs());

        return document(
                Sizing.of(answer),
                CameraForks.BENCHMARK,
                params,
                Map.of(
                        "forks",
                        GUARD_FORKS,
                        "iterations",
                        1,
                        "time",
                        Math.max(1000, limit * GUARDED_ROUNDS / GUARD_FORKS) + "ms"),
                Map.of("p95", limit + "ms"));
    }

    /** Saves the guard in the folder, with the load file that it needs, if it needs one. Returns the profile's path. */
    public static Path save(Sizing sizing, Path folder) throws IOException {
        BoxLoad load = sizing.settled();
        Demand first = load.models().get(0);
        Path profile = folder.resolve(FILE_NAME);
        if (!sizing.request().fromFile() && !load.spread() && first.deadline().compareTo(first.period()) <= 0) {
            AtomicFiles.write(profile, of(sizing.first()));
            return profile;
        }
        Path settled = folder.resolve(LOAD_NAME);
        long millis = sizing.request().length().toMillis();
        AtomicFiles.write(settled, LoadFile.toJson(load));
        AtomicFiles.write(
                profile,
                document(
                        sizing,
                        CameraForks.BOX,
                        Map.of(
                                "load",
                                UserPaths.withoutHome(settled.toString()),
                                "cameras",
                                String.valueOf(sizing.cameras()),
                                "pacedMillis",
                                String.valueOf(millis)),
                        Map.of(
                                "forks",
                                1,
                                "iterations",
                                1,
                                "time",
                                "2s",
                                "timeout",
                                Quantities.roundUp(sizing.request().length().plusMinutes(2))),
                        Map.of(GateRule.MISSES, Math.round(100 * Confirmation.MISSES_ALLOWED_IN_A_CHECK) + "%")));
        return profile;
    }

    private static String document(
            Sizing sizing,
            String include,
            Map<String, String> params,
            Map<String, Object> settings,
            Map<String, String> budgets) {
        Map<String, Object> profile = new LinkedHashMap<>();
        profile.put("formatVersion", 1);
        profile.put("description", new CapacityReport(sizing).verdict());
        profile.put("settings", new TreeMap<>(settings));
        profile.put("benchmarks", List.of(new TreeMap<>(Map.of("include", include, "params", new TreeMap<>(params)))));
        profile.put("gate", List.of(new TreeMap<>(Map.of("include", include, "budgets", budgets))));
        return JsonLayout.document(profile);
    }
}
