package dev.tensormark.suite.run;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.Quantities;
import dev.tensormark.common.facts.ForkNeeds;
import dev.tensormark.plan.Catalog;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.ForkSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The order of a run's forks, and how long they will take. */
public final class Schedule {
    /** A guess at a fork's start-up and set-up, until some have been timed. */
    private static final Duration ASSUMED_OVERHEAD = Duration.ofSeconds(2);

    private final Function<CaseRecord, ForkNeeds> needs;

    public Schedule() {
        Catalog catalog = new Catalog();
        needs = planned -> ForkNeeds.of(catalog.preflight(planned.id().className()));
    }

    Schedule(ForkNeeds ofAll) {
        needs = planned -> ofAll;
    }

    /** One fork of the case at an index. */
    record Slot(int caseIndex, int fork) {}

    /**
     * The forks still to run. Each case's are spaced evenly from start to end, and every other round goes backwards,
     * so that a machine that speeds up or slows down favours no case.
     */
    static List<Slot> remaining(List<CaseRecord> cases) {
        List<Slot> slots = new ArrayList<>();
        for (int i = 0; i < cases.size(); i++) {
            CaseRecord planned = cases.get(i);
            if (planned.status() == CaseRecord.Status.PENDING) {
                for (int fork = planned.forksDone(); fork < planned.settings().forks(); fork++) {
                    slots.add(new Slot(i, fork));
                }
            }
        }
        slots.sort(Comparator.comparingDouble(slot -> {
            double inRound = (slot.caseIndex + 0.5) / cases.size();
            return (slot.fork + (slot.fork % 2 == 0 ? inRound : 1 - inRound))
                    / cases.get(slot.caseIndex).settings().forks();
        }));
        return slots;
    }

    /** Such as {@code 24 forks, about 1 min 40 s}. */
    public String describe(List<CaseRecord> cases) {
        int forks = remaining(cases).size();
        return forks + (forks == 1 ? " fork" : " forks") + ", about " + Quantities.format(timeLeft(cases, null));
    }

    /** A fork's set-up and iterations. An iteration lasts as long as it should, or one call if that is longer. */
    Duration workingTime(CaseRecord planned) {
        ForkSettings settings = planned.settings();
        ForkNeeds own = needs.apply(planned);
        long call = (long) (own.guessSecondsACall(planned.params()) * 1e3);
        return own.setUpTime(planned.params())
                .plusMillis(settings.warmupIterations() * Math.max(call, settings.warmupMillis())
                        + settings.iterations() * Math.max(call, settings.iterationMillis()));
    }

    Duration timeLeft(List<CaseRecord> cases, @Nullable Duration overheadPerFork) {
        return remaining(cases).stream()
                .map(slot -> workingTime(cases.get(slot.caseIndex)))
                .map(requireNonNullElse(overheadPerFork, ASSUMED_OVERHEAD)::plus)
                .reduce(Duration.ZERO, Duration::plus);
    }
}
