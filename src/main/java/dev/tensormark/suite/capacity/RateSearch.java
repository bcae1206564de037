package dev.tensormark.suite.capacity;

import dev.tensormark.common.Values;
import dev.tensormark.result.Outcome;
import dev.tensormark.stats.Percentiles;
import dev.tensormark.workload.inference.RequestCase;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the most requests a second whose p99 is within a budget, and confirms that rate in a run over several forks. */
final class RateSearch {
    /** Near its limit a queue's waits rise steeply, so a machine that is slightly slower tomorrow needs this much room. */
    private static final double AIM = 0.8;

    private static final double STEP_DOWN = 0.75;
    private static final int MOST_STEPS_DOWN = 5;
    private static final int FORKS = 4;

    private final Duration budget;
    private final double budgetMillis;
    private final Duration length;
    private final Function<RateTasks.Bisect, List<RateTrial>> bisector;
    private final Function<RateTasks.Pace, RateTrial> pacer;
    private final Consumer<String> progress;

    /**
     * @param trial the last that was run
     * @param curve all of this setting's trials, by their rate
     */
    record Result(CameraSetting setting, RateTrial trial, Outcome outcome, List<RateTrial> curve) {}

    /** @param length the least time of a confirming run */
    RateSearch(
            Duration budget,
            Duration length,
            Function<RateTasks.Bisect, List<RateTrial>> bisector,
            Function<RateTasks.Pace, RateTrial> pacer,
            Consumer<String> progress) {
        this.budget = budget;
        budgetMillis = budget.toNanos() / 1e6;
        this.length = length;
        this.bisector = bisector;
        this.pacer = pacer;
        this.progress = progress;
    }

    /**
     * Takes the candidate that copes with the most in short runs.
     *
     * @param only the one rate to check, or null to find the most
     */
    Result run(List<CameraSetting> candidates, @Nullable Double only) {
        Result best = candidates.stream()
                .map(this::bisect)
                .max(Comparator.comparingDouble(
                        (Result result) -> isWithin(result.trial) ? result.trial.rate() : -result.trial.percentile(99)))
                .orElseThrow();
        if (only == null && !isWithin(best.trial)) {
            return new Result(best.setting, best.trial, Outcome.Decided.FAILED, best.curve);
        }
        List<RateTrial> curve = new ArrayList<>(best.curve);
        RateTrial trial = confirm(best.setting, only != null ? only : rounded(AIM * best.trial.rate()));
        curve.add(trial);
        for (int step = 0;
                only == null && step < MOST_STEPS_DOWN && trial.outcome(budgetMillis) != Outcome.Decided.CLEARED;
                step++) {
            trial = confirm(best.setting, rounded(STEP_DOWN * trial.rate()));
            curve.add(trial);
        }
        curve.sort(Comparator.comparingDouble(RateTrial::rate));
        return new Result(best.setting, trial, trial.outcome(budgetMillis), curve);
    }

    /** How many requests a confirming run has. A low rate needs a longer run, to have enough for a p99. */
    private int requestsAt(double rate) {
        return Math.max(Percentiles.samplesNeeded(99), new RequestCase(1, rate, Duration.ZERO, length).requests());
    }

    /** Its trial is the fastest within the budget, or else the slowest of all. */
    private Result bisect(CameraSetting setting) {
        progress.accept("Looking for the rate of " + setting);
        List<RateTrial> trials = bisector.apply(new RateTasks.Bisect(setting.sharedParams(), budget)).stream()
                .sorted(Comparator.comparingDouble(RateTrial::rate))
                .toList();
        return new Result(
                setting,
                trials.stream()
                        .filter(this::isWithin)
                        .reduce((slower, faster) -> faster)
                        .orElse(trials.get(0)),
                Outcome.NotChecked.SUSPECT,
                trials);
    }

    private boolean isWithin(RateTrial trial) {
        return trial.percentile(99) <= budgetMillis;
    }

    /** Each JVM has a speed of its own, so a whole run takes several forks. It ends once it has failed, and is doubled while it cannot tell. */
    private RateTrial confirm(CameraSetting setting, double rate) {
        int requests = (requestsAt(rate) - 1) / FORKS + 1;
        RateTrial trial = new RateTrial(rate, List.of(), List.of());
        for (int fork = 1; needsAFork(trial, fork); fork++) {
            progress.accept("Sending " + Values.plain(rate) + " requests a second to " + setting + ": fork " + fork);
            trial = trial.and(pacer.apply(new RateTasks.Pace(setting.sharedParams(), rate, requests, budget, fork)));
        }
        return trial;
    }

    private boolean needsAFork(RateTrial trial, int fork) {
        if (fork == 1) {
            return true;
        }
        Outcome soFar = trial.outcome(budgetMillis);
        return soFar != Outcome.Decided.FAILED && fork <= (soFar == Outcome.Decided.CLEARED ? FORKS : 2 * FORKS);
    }

    /** More than two digits would claim a precision that no run has. */
    private static double rounded(double rate) {
        return BigDecimal.valueOf(rate)
                .round(new MathContext(2, RoundingMode.DOWN))
                .doubleValue();
    }
}
