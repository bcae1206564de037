package dev.tensormark.gate.ab;

import static java.util.Objects.requireNonNull;

import dev.tensormark.plan.Triage;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.Selected;
import dev.tensormark.select.Impact;
import dev.tensormark.select.Outlook;
import dev.tensormark.select.Shortlist;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The cases that a comparison takes up, in their order, and those that it leaves out.
 *
 * @param selected null if the cases were not chosen by the change
 * @param tracingWasCut whether the total time ran out before all were traced
 */
record Agenda(
        Map<PlannedCase, Outlook> cases,
        List<CaseId> notAffected,
        @Nullable Selected selected,
        boolean tracingWasCut) {
    /** Selects the affected cases under {@code --only-changed}, or if {@code --total-time} is too short for all. Tracing counts toward that time. */
    static Agenda of(List<PlannedCase> suite, AbRequest request, ModulePairs sides, @Nullable Triage running)
            throws IOException {
        BooleanSupplier timeIsUp = () -> running != null && running.left().isZero();
        Duration forAll = suite.stream()
                .map(planned -> sides.of(planned).expected(planned, request.limits(), Duration.ZERO))
                .reduce(Duration.ZERO, Duration::plus);
        Map<PlannedCase, Outlook> cases = new LinkedHashMap<>();
        if (!request.onlyChanged() && (request.totalTime() == null || forAll.compareTo(request.totalTime()) <= 0)) {
            sides.eachWith(suite, (changes, own) -> changes.traceIfEdited(own, timeIsUp));
            for (PlannedCase planned : suite) {
                cases.put(planned, outlook(planned, Impact.NONE, request, sides));
            }
            return new Agenda(cases, List.of(), null, false);
        }
        sides.eachWith(suite, (changes, own) -> changes.trace(own, timeIsUp));
        List<CaseId> notAffected = new ArrayList<>();
        Map<PlannedCase, Outlook> affected = new LinkedHashMap<>();
        for (PlannedCase planned : suite) {
            Impact impact = planned.next() == null
                    ? Impact.NONE
                    : sides.of(planned).changes.impact(planned);
            if (planned.next() == null || impact.isAffected()) {
                (planned.next() == null ? cases : affected).put(planned, outlook(planned, impact, request, sides));
            } else {
                notAffected.add(planned.id());
            }
        }
        List<Shortlist.Candidate<PlannedCase>> candidates = new ArrayList<>();
        for (Map.Entry<PlannedCase, Outlook> one : affected.entrySet()) {
            PlannedCase planned = one.getKey();
            // Benchmarks of one name in two modules are two benchmarks.
            CaseId id = planned.id();
            candidates.add(new Shortlist.Candidate<>(
                    planned,
                    new CaseId(planned.module() + " " + id.benchmark(), id.mode(), id.threads(), id.params()),
                    sides.of(planned).changes.acrossModules(one.getValue().impact()),
                    one.getValue().expected()));
        }
        for (Shortlist.Choice<PlannedCase> choice :
                Shortlist.of(candidates, running == null ? request.totalTime() : running.left())) {
            Outlook outlook = requireNonNull(affected.remove(choice.key()));
            cases.put(choice.key(), choice.needed() ? outlook : outlook.ifTimeRemains());
        }
        // A case that was not traced in time may run any method.
        boolean cut = timeIsUp.getAsBoolean();
        List<String> notCovered = cut ? List.of() : sides.notCovered();
        return new Agenda(
                cases,
                notAffected,
                new Selected(affected.keySet().stream().map(PlannedCase::id).toList(), notCovered),
                cut);
    }

    private static Outlook outlook(PlannedCase planned, Impact impact, AbRequest request, ModulePairs sides)
            throws IOException {
        String edit = sides.of(planned).isMeasuredTwice(planned)
                ? sides.of(planned).changes.edit(planned).orElseThrow()
                : null;
        return new Outlook(
                planned.id(),
                planned.next() == null ? Outlook.Fate.MISSING : Outlook.Fate.NEEDED,
                impact,
                sides.of(planned)
                        .expected(planned, request.limits(), impact.traced())
                        .multipliedBy(edit == null ? 1 : 2),
                edit);
    }

    Outlook outlook(PlannedCase planned) {
        return requireNonNull(cases.get(planned));
    }

    boolean isNeeded(PlannedCase planned) {
        return outlook(planned).fate() != Outlook.Fate.IF_TIME_REMAINS;
    }
}
