package dev.tensormark.suite.capacity;

import dev.tensormark.workload.inference.PacedResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/**
 * Holds the models to their deadlines in paced runs, since an engine that has been idle is slower than one in a tight loop.
 * It steps down until a whole run passes.
 */
final class Confirmation {
    /** The answer should hold in 95% of another run's periods, so this run may miss far fewer. */
    static final double MISSES_ALLOWED = 0.025;

    static final double MISSES_ALLOWED_IN_A_CHECK = 0.05;

    /** A slow period should use this share of the budget, which leaves room for the machine's drift. */
    private static final double AIM = 0.85;

    private static final double FIRST_SHARE_OF_ESTIMATE = 0.65;
    private static final int FORKS = 4;
    private static final int MOST_RAISES = 3;
    private static final int MAX_CAMERAS = 10_000_000;

    private final CapacityRequest request;
    private final Function<PacedRun, List<PacedResult>> pacer;
    private final Consumer<String> progress;
    private final NavigableMap<Integer, Trial> trials = new TreeMap<>();
    private List<Choice> choices = List.of();

    /** {@code curve} has the last trial at each number of cameras that was tried, fewest first. */
    record Outcome(Trial trial, boolean met, List<Trial> curve) {}

    Confirmation(CapacityRequest request, Function<PacedRun, List<PacedResult>> pacer, Consumer<String> progress) {
        this.request = request;
        this.pacer = pacer;
        this.progress = progress;
    }

    /** A run at one number of cameras, which ends early once too many periods have missed. */
    Outcome check(List<List<Choice>> arrangements, int cameras) {
        // The fork that won a choice would flatter the count of misses.
        Trial trial = arrangements.size() > 1
                ? blank(choose(arrangements, cameras).cameras())
                : choose(arrangements, cameras);
        while (trial.periods() < request.periods() && trial.holds(MISSES_ALLOWED_IN_A_CHECK, request.length())) {
            trial = withAFork(trial);
        }
        return new Outcome(trial, trial.holds(MISSES_ALLOWED_IN_A_CHECK, request.length()), List.of(trial));
    }

    /** Each arrangement has a choice for every model. */
    Outcome findMost(List<List<Choice>> arrangements, double estimate) {
        choices = arrangements.get(0);
        Trial trial = choose(arrangements, wholeCalls(estimate * FIRST_SHARE_OF_ESTIMATE));
        int tooMany = Integer.MAX_VALUE;
        int raises = 0;
        for (boolean fresh = true; ; ) {
            int cameras = trial.cameras();
            int next = cameras;
            if (!trial.holds(MISSES_ALLOWED, request.length())) {
                if (cameras == 1) {
                    return outcome(trial, false);
                }
                tooMany = cameras;
                // A backlog makes the waits far longer than the work, so they say little about how far to go down.
                double fitting = Math.max(0.7, AIM / trial.worst(Service::pressure));
                next = wholeCalls(cameras * Math.min(0.88, Math.min(fitting, AIM / trial.worst(Service::busy))));
            } else if (fresh && raises < MOST_RAISES && trial.missRate() <= MISSES_ALLOWED) {
                // Windows that are spread do not wait for each other until the streams are nearly always busy.
                double pressure = trial.worst(request.load().spread() ? Service::busy : Service::pressure);
                int fitting = wholeCalls(Math.min(0.88 * tooMany, cameras * AIM / pressure));
                if (fitting > 1.1 * cameras) {
                    next = fitting;
                    raises++;
                }
            }
            fresh = next != cameras;
            if (fresh) {
                progress.accept(
                        next > cameras
                                ? "    That leaves room for more cameras."
                                : "    That missed too many deadlines.");
            } else if (trial.periods() >= request.periods()) {
                progress.accept("    That passed.");
                addNeighbours(cameras);
                return outcome(trial, true);
            }
            trial = withAFork(fresh ? blank(next) : trial);
        }
    }

    /** Takes the arrangement that copes best in one fork, and returns that fork. */
    private Trial choose(List<List<Choice>> arrangements, int cameras) {
        List<Trial> firsts = new ArrayList<>();
        for (List<Choice> arrangement : arrangements) {
            choices = arrangement;
            firsts.add(withAFork(blank(cameras)));
        }
        Trial best = Collections.min(
                firsts, Comparator.comparingDouble(trial -> trial.worst(Service::pressure) + trial.missRate()));
        choices = arrangements.get(firsts.indexOf(best));
        trials.put(cameras, best);
        return best;
    }

    /** One fork on either side of the answer, where the search had none, shows how steeply the waits rise. */
    private void addNeighbours(int cameras) {
        if (cameras > 1 && trials.lowerKey(cameras) == null) {
            forTheChart(cameras / 2);
        }
        if (trials.higherKey(cameras) == null && cameras < MAX_CAMERAS) {
            forTheChart(Math.min(MAX_CAMERAS, cameras + (cameras + 1) / 2));
        }
    }

    private void forTheChart(int cameras) {
        progress.accept("One short test with " + cameras + " cameras follows, only for the chart on the page.");
        withAFork(blank(cameras));
    }

    private Trial blank(int cameras) {
        return new Trial(
                choices.stream()
                        .map(choice -> new Service(
                                choice.demand(),
                                choice.settingFor(cameras, request.load().spread()),
                                cameras,
                                List.of()))
                        .toList(),
                0);
    }

    /** Adds one fork's periods to a trial. Each JVM has a speed of its own, so a whole run takes several forks. */
    private Trial withAFork(Trial trial) {
        int periods = Math.min(request.periods() - trial.periods(), (request.periods() - 1) / FORKS + 1);
        List<CameraSetting> settings =
                trial.services().stream().map(Service::setting).toList();
        progress.accept(
                "Load test with " + trial.cameras() + " cameras on " + StringUtils.join(settings, "; ") + ": periods "
                        + (trial.periods() + 1) + " to " + (trial.periods() + periods) + " of " + request.periods());
        PacedRun run = new PacedRun(
                trial.services().stream().map(Service::model).toList(),
                trial.cameras(),
                request.load().spread(),
                request.load().slowestPeriod().multipliedBy(periods));
        Trial longer = trial.and(pacer.apply(run), periods);
        trials.put(longer.cameras(), longer);
        return longer;
    }

    /** Several models' batches seldom fill at the same count, so only a lone model's count is rounded to them. */
    private int wholeCalls(double cameras) {
        int most = (int) Math.max(1, Math.min(MAX_CAMERAS, cameras));
        return choices.size() == 1 ? choices.get(0).wholeCalls(most) : most;
    }

    private Outcome outcome(Trial trial, boolean met) {
        return new Outcome(trial, met, List.copyOf(trials.values()));
    }
}
