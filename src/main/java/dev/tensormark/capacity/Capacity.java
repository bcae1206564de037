package dev.tensormark.capacity;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.device.Host;
import dev.tensormark.fork.ForkLauncher;
import dev.tensormark.fork.HostJvm;
import dev.tensormark.fork.JmhLock;
import dev.tensormark.plan.Catalog;
import dev.tensormark.plan.Selection;
import dev.tensormark.result.CapacityAnswer;
import dev.tensormark.result.RunFolder;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.UnavailableException;
import dev.tensormark.workload.facts.Facts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.apiguardian.api.API;

/** Finds the most cameras that this machine can serve within a budget. */
@API(status = INTERNAL)
public final class Capacity {

    private static final int RUNNERS_UP = 5;

    private Capacity() {}

    /**
     * The answer, or nothing after an interruption. JMH's log goes into the folder.
     *
     * @throws UnavailableException if no engine can run the model
     */
    public static Optional<CapacityAnswer> find(
            CapacityRequest request, Path folder, HostJvm host, Consumer<String> progress) throws IOException {
        Catalog catalog = new Catalog();
        CameraChoices choices =
                CameraChoices.of(catalog, new Selection(List.of(), request.params(), null), Host.usableCores());
        RunFolder logs = new RunFolder(folder);
        if (Files.exists(logs.runJson())) {
            throw new BadInputException(folder + " holds a run. Give --out another folder.");
        }
        JmhLock lock = new JmhLock();
        try (lock;
                ForkLauncher launcher = new ForkLauncher(logs, host)) {
            Files.createDirectories(folder);
            Files.deleteIfExists(logs.log());
            return Optional.of(answer(request, choices, new CameraForks(catalog, launcher, host), progress));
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
                // The paced run may have another batch than the probe.
                new TreeMap<>(Facts.toMap(best.probe().facts().atAnyBatch())),
                outcome == null ? null : outcome.paced(),
                estimate(best),
                ranked.stream()
                        .skip(1)
                        .limit(RUNNERS_UP)
                        .map(Capacity::estimate)
                        .toList(),
                search.leftOut(),
                forks.load());
    }

    private static CapacityAnswer.Estimate estimate(CapacitySearch.Found found) {
        CameraSetting setting = found.setting();
        return new CapacityAnswer.Estimate(
                setting.params(setting.batch() * setting.streams(), 0),
                found.probe().seconds() * 1e3,
                (int) found.score());
    }
}
