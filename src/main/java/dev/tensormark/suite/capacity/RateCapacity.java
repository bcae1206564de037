package dev.tensormark.suite.capacity;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.measure.HostJvm;
import dev.tensormark.result.Outcome;
import dev.tensormark.serve.machine.Host;
import dev.tensormark.workload.inference.CameraPreflight;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the most requests a second that this machine can answer with a text model, within a p99. */
public final class RateCapacity {
    private static final int SETTINGS_SHOWN = 6;
    private static final int SETTINGS_PACED = 2;

    private RateCapacity() {}

    /**
     * The answer, or nothing after an interruption.
     *
     * @param only the one rate to check, or null to find the most
     * @throws UnavailableException if no engine can run the model
     */
    public static Optional<RateAnswer> size(
            CapacityRequest request, @Nullable Double only, Path folder, HostJvm host, Consumer<String> progress)
            throws IOException {
        Demand demand = request.load().models().get(0);
        CameraChoices choices =
                CameraChoices.of(CameraForks.benchmark(), new CameraPreflight(), demand.params(), Host.usableCores());
        return CameraForks.run(folder, host, forks -> {
            CapacitySearch search =
                    new CapacitySearch(choices, demand, request.accuracyFor(demand), forks::probeShared, progress);
            List<CapacitySearch.Found> ranked = search.run();
            if (ranked.isEmpty()) {
                throw new UnavailableException("No setting can run this model. " + String.join(" ", search.leftOut()));
            }
            RateSearch.Result result = new RateSearch(
                            demand.budget(),
                            request.length(),
                            task -> forks.launch(task, Duration.ofMinutes(20)),
                            task -> forks.launch(
                                    task, task.budget().plusSeconds((long) (3 * task.requests() / task.rate()))),
                            progress)
                    .run(candidates(ranked), only);
            double budget = demand.budget().toNanos() / 1e6;
            Outcome outcome = result.outcome();
            Map<String, Object> facts = ranked.stream()
                    .filter(found -> found.setting().equals(result.setting()))
                    .findFirst()
                    .orElseThrow()
                    .probe()
                    .factsForAnAnswer();
            return new RateAnswer(
                    outcome == Outcome.Decided.CLEARED ? result.trial().rate() : 0,
                    budget,
                    outcome,
                    request.accuracyFor(demand),
                    result.setting().sharedParams(),
                    facts,
                    RateAnswer.Paced.of(result.trial(), budget),
                    result.curve().stream()
                            .map(trial -> RateAnswer.Paced.of(trial, budget))
                            .toList(),
                    ranked.stream()
                            .limit(SETTINGS_SHOWN)
                            .map(RateCapacity::estimate)
                            .toList(),
                    search.leftOut(),
                    forks.load());
        });
    }

    /** More streams answer more when busy, and fewer answer each request sooner. Only arrivals show which fits more into the budget. */
    private static List<CameraSetting> candidates(List<CapacitySearch.Found> ranked) {
        Map<Integer, CameraSetting> byStreams = new LinkedHashMap<>();
        ranked.stream()
                .map(CapacitySearch.Found::setting)
                .filter(setting ->
                        setting.engine().equals(ranked.get(0).setting().engine()))
                .forEach(setting -> byStreams.putIfAbsent(setting.streams(), setting));
        return byStreams.values().stream().limit(SETTINGS_PACED).toList();
    }

    private static RateAnswer.Estimate estimate(CapacitySearch.Found found) {
        return new RateAnswer.Estimate(found.setting().sharedParams(), 1 / CapacitySearch.secondsARow(found));
    }
}
