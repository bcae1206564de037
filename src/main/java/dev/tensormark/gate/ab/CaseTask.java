package dev.tensormark.gate.ab;

import dev.tensormark.gate.CaseReason;
import dev.tensormark.gate.Criteria;
import dev.tensormark.gate.Evidence;
import dev.tensormark.gate.Finding;
import dev.tensormark.gate.Judge;
import dev.tensormark.measure.turns.TimeLimits;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** One case with its thresholds and its time limits. The deadline is on the machine's clock. */
record CaseTask(PlannedCase planned, TimeLimits limits, OptionalLong deadline, Criteria criteria) {

    static CaseTask of(PlannedCase planned, TimeLimits limits, OptionalLong deadline, Judge judge) {
        return new CaseTask(
                planned, limits, deadline, judge.criteria(planned.id(), planned.overheadBudget(judge.policy())));
    }

    CaseTask within(Duration time) {
        return new CaseTask(planned, limits.within(time), deadline, criteria);
    }

    CaseTask with(PlannedCase other) {
        return new CaseTask(other, limits, deadline, criteria);
    }

    /** The task with half of the time, for a case that is measured twice. */
    CaseTask halved() {
        return limits.maxTime() == null ? this : within(limits.limit().dividedBy(2));
    }

    Evidence blank(CaseReason reason) {
        return Evidence.of(Finding.blank(planned.id(), reason, criteria.threshold()));
    }

    /** A finding with no numbers for each percentile that is judged. */
    List<Finding> blankTails(CaseReason why) {
        return criteria.metrics().entrySet().stream()
                .filter(judged -> judged.getKey().isATail())
                .map(judged -> Finding.blank(judged.getKey().of(planned.id()), why, judged.getValue()))
                .toList();
    }
}
