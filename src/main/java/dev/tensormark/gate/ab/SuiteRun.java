package dev.tensormark.gate.ab;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Interruption;
import dev.tensormark.common.Quantities;
import dev.tensormark.gate.CaseReason;
import dev.tensormark.gate.Coverage;
import dev.tensormark.gate.Evidence;
import dev.tensormark.gate.Judge;
import dev.tensormark.gate.SuiteReason;
import dev.tensormark.measure.turns.Machine;
import dev.tensormark.measure.turns.TimeLimits;
import dev.tensormark.plan.Triage;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Load;
import dev.tensormark.result.Outcome;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Measures a plan's cases one by one, and profiles those that regress, within {@code --total-time}. */
final class SuiteRun {

    private final AbRequest request;
    private final AbPlan plan;
    private final ModulePairs sides;
    private final Machine machine;
    private final List<Evidence> known;
    private final Consumer<String> progress;

    /** Null without a total time. */
    private final @Nullable Triage triage;

    private final Map<PlannedCase, Evidence> reached = new LinkedHashMap<>();

    /** The time that each case was allowed when it started. */
    private final Map<PlannedCase, Duration> allowed = new HashMap<>();

    private final List<@Nullable Load> loads = new ArrayList<>();

    SuiteRun(
            AbRequest request,
            AbPlan plan,
            ModulePairs sides,
            Machine machine,
            @Nullable Triage triage,
            List<Evidence> known,
            Consumer<String> progress) {
        this.known = known;
        this.request = request;
        this.plan = plan;
        this.sides = sides;
        this.machine = machine;
        this.triage = triage;
        this.progress = progress;
    }

    /** Empty after an interruption. */
    Optional<Verdicts> run(Interruption interruption, Consumer<Verdicts> soFar) throws IOException {
        List<PlannedCase> order = List.copyOf(plan.agenda.cases().keySet());
        machine.meter().take();
        for (int done = 0; done < order.size() && !interruption.isRequested(); done++) {
            if (!measure(order, done)) {
                break;
            }
            if (sides.wasInterrupted()) {
                return Optional.empty();
            }
            if (done + 1 < order.size()) {
                soFar.accept(verdicts(false));
            }
        }
        for (PlannedCase planned : request.explain() ? List.copyOf(reached.keySet()) : List.<PlannedCase>of()) {
            Evidence evidence = requireNonNull(reached.get(planned));
            if (evidence.showsARegression() && !sides.wasInterrupted()) {
                soFar.accept(verdicts(true));
                reached.put(
                        planned,
                        sides.use(planned)
                                .explain(
                                        task(planned, request.limits(), OptionalLong.empty()),
                                        evidence,
                                        () -> progress.accept("Profiling " + plan.label(planned.id()))));
            }
        }
        return sides.wasInterrupted() ? Optional.empty() : Optional.of(verdicts(true));
    }

    /** Measures the case at index {@code done}. Returns false if there is no time left for it. */
    private boolean measure(List<PlannedCase> order, int done) throws IOException {
        PlannedCase planned = order.get(done);
        int toCome = order.size() - done;
        boolean needed = plan.agenda.isNeeded(planned);
        // The cases that a pass needs share all the time. Each of the others starts only if it is expected to end.
        int sharing = needed
                ? (int) order.stream().skip(done).filter(plan.agenda::isNeeded).count()
                : toCome;
        Optional<TimeLimits> limits = triage == null || planned.next() == null
                ? Optional.of(request.limits())
                : triage.timeForACase(sharing, plan.agenda.selected() != null)
                        .filter(time -> needed
                                || time.atMost()
                                                .compareTo(plan.agenda
                                                        .outlook(planned)
                                                        .expected())
                                        >= 0)
                        .map(request.limits()::allowing);
        if (limits.isEmpty()) {
            return false;
        }
        allowed.put(planned, limits.get().limit());
        Duration left = triage == null ? request.limits().limit().multipliedBy(toCome) : triage.left();
        progress.accept("[" + (done + 1) + "/" + (done + toCome) + ", at most " + Quantities.format(left) + " left] "
                + plan.label(planned.id()));
        Optional<Evidence> found = sides.use(planned)
                .compare(task(
                        planned, limits.get(), triage == null ? OptionalLong.empty() : OptionalLong.of(triage.end())));
        loads.add(machine.meter().take());
        if (found.isPresent() && !sides.wasInterrupted()) {
            Evidence evidence = found.get();
            evidence.findings()
                    .forEach(finding -> progress.accept("    "
                            + (evidence.findings().size() > 1 ? finding.id().method() + " " : "")
                            + plan.judge.preview(finding, judged(planned, evidence))));
            reached.put(
                    planned,
                    evidence.main().verdict() == CaseVerdict.Verdict.MISSING || !known.isEmpty()
                            ? evidence
                            : evidence.noting(plan.pairing.contrast(planned)));
        }
        return true;
    }

    private Verdicts verdicts(boolean finished) {
        List<Judge.Case> cases = new ArrayList<>();
        List<CaseId> notTimed = new ArrayList<>();
        for (PlannedCase planned : plan.agenda.cases().keySet()) {
            if (finished && !plan.agenda.isNeeded(planned) && addsNothing(planned)) {
                notTimed.add(planned.id());
            } else {
                Evidence evidence = Optional.ofNullable(reached.get(planned))
                        .orElseGet(() -> task(planned, request.limits(), OptionalLong.empty())
                                .blank(finished ? CaseReason.Plain.OUT_OF_TOTAL_TIME : CaseReason.Plain.NOT_REACHED));
                cases.add(judged(planned, evidence));
            }
        }
        known.forEach(evidence -> cases.add(new Judge.Case(evidence, false, null)));
        Coverage coverage = finished
                ? finalCoverage(notTimed)
                : plan.coverage.after(List.of("This comparison is unfinished."), List.of(), List.of());
        return plan.judge.conclude(coverage, cases, List.of(), finished && !reached.isEmpty());
    }

    /** Whether the case was not started, or stayed undecided and looks no slower. One that outlasted the total time is a suspect. */
    private boolean addsNothing(PlannedCase planned) {
        return !allowed.containsKey(planned)
                || (reached.containsKey(planned)
                        && outcomes(planned).stream().allMatch(Strictness.SUSPECTS_ONLY::passes)
                        && outcomes(planned).contains(Outcome.NotChecked.LOOKS_NO_SLOWER));
    }

    private List<Outcome> outcomes(PlannedCase planned) {
        Evidence evidence = requireNonNull(reached.get(planned));
        return evidence.findings().stream()
                .map(finding -> Judge.verdict(finding, evidence).outcome())
                .toList();
    }

    /** The coverage after measuring. Lack of time blocks a pass if a case has no evidence at all, and is otherwise a warning. */
    private Coverage finalCoverage(List<CaseId> notTimed) {
        List<String> warnings = new ArrayList<>(Load.warning(loads).stream().toList());
        List<PlannedCase> open = plan.agenda.cases().keySet().stream()
                .filter(planned -> !notTimed.contains(planned.id()) && isUndecidedForLackOfTime(planned))
                .toList();
        Duration total = request.totalTime();
        if (total == null || open.isEmpty()) {
            return plan.coverage.after(warnings, notTimed, List.of());
        }
        // Most of the cases that were not traced will prove not to be affected.
        SuiteReason late = new SuiteReason.OutOfTotalTime(
                open.size(),
                plan.agenda.tracingWasCut()
                        ? total.multipliedBy(2)
                        : open.stream()
                                .map(planned -> ObjectUtils.max(
                                        plan.agenda.outlook(planned).expected(),
                                        allowed.getOrDefault(planned, Duration.ZERO)))
                                .reduce(total, Duration::plus));
        warnings.add(late.text());
        return plan.coverage.after(warnings, notTimed, reached.keySet().containsAll(open) ? List.of() : List.of(late));
    }

    private boolean isUndecidedForLackOfTime(PlannedCase planned) {
        return !reached.containsKey(planned)
                || (Strictness.STRICT.conclude(outcomes(planned)) instanceof Outcome.NotChecked
                        && requireNonNull(allowed.get(planned))
                                        .compareTo(request.limits().limit())
                                < 0);
    }

    private Judge.Case judged(PlannedCase planned, Evidence evidence) {
        return new Judge.Case(
                evidence, planned.overheadBudget(plan.judge.policy()).isPresent(), null);
    }

    private CaseTask task(PlannedCase planned, TimeLimits limits, OptionalLong deadline) {
        return CaseTask.of(planned, limits, deadline, plan.judge);
    }
}
