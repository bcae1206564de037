package dev.tensormark.suite.capacity;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.Quantities;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.common.facts.OutputRuling;
import dev.tensormark.report.layout.JsonLayout;
import dev.tensormark.result.GateRule;
import dev.tensormark.serve.graph.MetricGan;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.workload.inference.RequestCase;
import dev.tensormark.workload.inference.ServerCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A profile that guards a capacity answer, in speed and in accuracy. One model's cameras are served in a tight loop where that is
 * the same test, and else paced.
 */
final class GuardProfile {
    static final String FILE_NAME = "profile.json";

    /** Enough rounds for a p95, over all the guard's forks. */
    private static final int GUARDED_ROUNDS = 200;

    private static final int GUARD_FORKS = 4;

    private GuardProfile() {}

    /** Returns the profile's JSON. Saves copies of the models in the folder, and a load file if the profile needs one. */
    static String of(Sizing sizing, Path folder) throws IOException {
        Map<String, String> budgets = new TreeMap<>();
        List<Map<String, String>> settings = new ArrayList<>();
        for (Sizing.Part part : sizing.models()) {
            Map<String, String> params = new TreeMap<>(part.answer().params());
            AccuracyLimit limit = sizing.request()
                    .accuracyFor(sizing.request().load().models().get(settings.size()));
            guardOutputs(limit, part.answer().facts(), params, budgets, folder);
            settings.add(params);
        }
        BoxLoad load = sizing.request().load();
        Demand first = load.models().get(0);
        if (!sizing.request().fromFile() && !load.spread() && first.deadline().compareTo(first.period()) <= 0) {
            Duration limit = first.deadline();
            settings.get(0).put("periodMillis", "0");
            budgets.put("p95", Quantities.inMillis(limit) + "ms");
            String time = Math.max(
                            1000,
                            limit.multipliedBy(GUARDED_ROUNDS / GUARD_FORKS).toMillis()) + "ms";
            Map<String, Object> timing = Map.of("forks", GUARD_FORKS, "iterations", 1, "time", time);
            return document(
                    new CapacityDocument(sizing, null).verdict(),
                    CameraForks.BENCHMARK,
                    settings.get(0),
                    timing,
                    budgets);
        }
        Duration length = sizing.request().length();
        budgets.put(GateRule.MISSES, Math.round(100 * Confirmation.MISSES_ALLOWED_IN_A_CHECK) + "%");
        Map<String, String> params = new TreeMap<>();
        params.put(
                "load",
                UserPaths.withoutHome(
                        saveLoad(LoadFile.toJson(load, settings), folder).toString()));
        params.put("cameras", String.valueOf(sizing.cameras()));
        params.put("pacedMillis", String.valueOf(length.toMillis()));

        return document(
                new CapacityDocument(sizing, null).verdict(),
                "CameraBoxBenchmark.serve",
                params,
                paced(length),
                budgets);
    }

    /** The same for a text model. It sends as many requests as the paced run did. */
    static String of(RateAnswer answer, Path folder) throws IOException {
        Map<String, String> budgets =
                new TreeMap<>(Map.of(GateRule.MISSES, Math.round(100 * RateTrial.MISSES_ALLOWED) + "%"));
        Duration length = Duration.ofSeconds(Math.round(answer.paced().requests() / answer.requestsPerSecond()));
        Map<String, String> params = new RequestCase(
                        ServerCase.streams(answer.params()),
                        answer.requestsPerSecond(),
                        Duration.ofNanos(Math.round(1e6 * answer.budgetMs())),
                        length)
                .addedTo(answer.params());
        guardOutputs(answer.accuracy(), answer.facts(), params, budgets, folder);
        return document(
                new RateDocument(answer, null).verdict(),
                "SharedModelBenchmark.request",
                params,
                paced(length),
                budgets);
    }

    /** Adds the limit to the budgets, and a reference to the parameters, where the outputs could be checked. */
    private static void guardOutputs(
            AccuracyLimit limit,
            Map<String, Object> facts,
            Map<String, String> params,
            Map<String, String> budgets,
            Path folder)
            throws IOException {
        List<OutputRuling> outputs = limit.judge(facts);
        if (outputs.stream().noneMatch(OutputRuling::isCleared)
                || outputs.stream().anyMatch(OutputRuling::isFailed)) {
            return;
        }
        budgets.putAll(limit.toBudgets());
        String model = params.getOrDefault("model", "");
        if (!model.equals(MetricGan.NAME)
                && params.getOrDefault("reference", Values.AUTO).equals(Values.AUTO)) {
            // A model that is held against its own file always agrees, so the guard needs the file as it is now.
            Path copy = ModelFile.read(UserPaths.parse(model)).copyUnder(folder);
            params.put("reference", UserPaths.withoutHome(copy.toString()));
        }
    }

    /** The paced run is in the fixture, so one short iteration is enough. */
    private static Map<String, Object> paced(Duration length) {
        return Map.of("forks", 1, "iterations", 1, "time", "2s", "timeout", Quantities.roundUp(length.plusMinutes(2)));
    }

    /** An earlier guard still names its own load file, so that one keeps its name. */
    private static Path saveLoad(String json, Path folder) throws IOException {
        Path usual = folder.resolve("settled-load.json");
        Path file = Files.exists(usual) ? AtomicFiles.freeName(usual, "settled-load-", ".json") : usual;
        AtomicFiles.write(file, json);
        return file;
    }

    private static String document(
            String description,
            String include,
            Map<String, String> params,
            Map<String, Object> settings,
            Map<String, String> budgets) {
        Map<String, Object> profile = new LinkedHashMap<>();
        profile.put("formatVersion", 1);
        profile.put("description", description);
        profile.put("settings", new TreeMap<>(settings));
        profile.put("benchmarks", List.of(new TreeMap<>(Map.of("include", include, "params", new TreeMap<>(params)))));
        profile.put("gate", List.of(new TreeMap<>(Map.of("include", include, "budgets", budgets))));
        return JsonLayout.document(profile);
    }
}
