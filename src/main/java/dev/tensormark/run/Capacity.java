package dev.tensormark.run;

import dev.tensormark.device.Host;
import dev.tensormark.result.CapacityAnswer;
import dev.tensormark.result.RunFolder;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.UnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.openjdk.jmh.runner.BenchmarkListEntry;

/** Finds the most cameras that this machine can serve within a budget. */
public final class Capacity {
    /** A fork with this system property publishes each period's waits, as the fact {@link #WAITS}. */
    public static final String PUBLISH_WAITS = "tensormark.publishWaits";

    public static final String WAITS = "waits";

    private static final int RUNNERS_UP = 5;

    private Capacity() {}

    /**
     * The answer, or nothing after an interruption. JMH's log goes into the folder.
     *
     * @throws UnavailableException if no engine can run the model
     */
    public static Optional<CapacityAnswer> find(
            CapacityRequest request, Path folder, Interruption interruption, Consumer<String> progress)
            throws IOException {
        Catalog catalog = new Catalog();
        BenchmarkListEntry benchmark = catalog.matching(Pattern.compile("\\.CameraCapacityBenchmark\\.serve$"))
                .get(0);
        Map<String, List<String>> given = new Selection(List.of(), request.params(), null).overrides();
        CameraChoices choices = CameraChoices.of(benchmark, catalog.preflight(benchmark), given, Host.usableCores());
        RunFolder logs = new RunFolder(folder);
        if (Files.exists(logs.runJson())) {
            throw new BadInputException(folder + " holds a run. Give --out another folder.");
        }
        JmhLock lock = new JmhLock();
        try (lock;
                ForkLauncher launcher = new ForkLauncher(logs)) {
            Files.createDirectories(folder);
            Files.deleteIfExists(logs.log());
            return Optional.of(answer(request, choices, new CameraForks(benchmark, launcher, interruption), progress));
        } catch (CancellationException interrupted) {
            return Optional.empty();
        }
    }

    private static CapacityAnswer answer(
            CapacityRequest request, CameraChoices choices, CameraForks forks, Consumer<String> progress) {
        CapacitySearch search = new CapacitySearch(choices, request, forks::probe, progress);
        List<CapacitySearch.Found> ranked = search.run();
        if (ranked.isEmpty()) {
            throw new UnavailableException("No setting can run this model. " + String.join(" ", search.leftOut()));
        }
        CapacitySearch.Found best = ranked.get(0);
        Confirmation confirmation =
                new Confirmation(best.setting(), choices.anyBatch(), request, forks::paced, progress);
        Confirmation.Outcome outcome = null;
        if (request.cameras() != null) {
            outcome = confirmation.check(request.cameras());
        } else if (best.score() >= 1) {
            outcome = confirmation.findMost(best.score());
        }
        return new CapacityAnswer(
                outcome != null && outcome.met() ? outcome.paced().cameras() : 0,
                (double) request.budget().toMillis(),
                (double) request.period().toMillis(),
                request.tolerance(),
                outcome == null
                        ? estimate(best).params()
                        : outcome.setting()
                                .params(
                                        outcome.paced().cameras(),
                                        request.period().toMillis()),
                settingFacts(best.probe().facts()),
                outcome == null ? null : outcome.paced(),
                estimate(best),
                ranked.stream()
                        .skip(1)
                        .limit(RUNNERS_UP)
                        .map(Capacity::estimate)
                        .toList(),
                search.leftOut());
    }

    private static CapacityAnswer.Estimate estimate(CapacitySearch.Found found) {
        CameraSetting setting = found.setting();
        return new CapacityAnswer.Estimate(
                setting.params(setting.batch() * setting.streams(), 0),
                found.probe().seconds() * 1e3,
                (int) found.score());
    }

    /** The paced run may have another batch than the probe, whose sizes and times are therefore left out. */
    private static Map<String, Object> settingFacts(Map<String, Object> probed) {
        Map<String, Object> facts = new TreeMap<>(probed);
        facts.keySet().removeAll(Set.of("inputs", "maxLoadSeconds", "maxFirstCallSeconds"));
        return facts;
    }
}
