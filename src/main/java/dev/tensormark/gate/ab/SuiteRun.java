package dev.tensormark.gate.ab;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Interruption;
import dev.tensormark.common.Quantities;
import dev.tensormark.gate.CaseReason;
import dev.tensormark.gate.Evidence;
import dev.tensormark.gate.Finding;
import dev.tensormark.gate.Judge;
import dev.tensormark.measure.turns.ForkPair;
import dev.tensormark.measure.turns.Machine;
import dev.tensormark.measure.turns.TimeLimits;
import dev.tensormark.plan.Triage;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Load;
import dev.tensormark.result.Verdicts;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes a plan's cases through their glances, their pairs and their profiles, within the time for them all. */
final class SuiteRun {

    private final AbRequest request;
    private final AbPlan plan;
    private final CaseComparer sides;
    private final Machine machine;
    private final List<Evidence> known;
    private final Consumer<String> progress;

    /** Null without a total time. */
    private final @Nullable Triage triage;

    private final Map<PlannedCase, Glance> glances = new HashMap<>();
    private final Map<PlannedCase, Evidence> reached = new LinkedHashMap<>();
    private final List<@Nullable Load> loads = new ArrayList<>();

    SuiteRun(
            AbRequest request,
            AbPlan plan,
            CaseComparer sides,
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
        List<PlannedCase> order = new ArrayList<>(plan.cases);
        if (triage != null) {
            glanceTwice(triage, interruption);
            order.sort(worstFirst());
        }
        for (int done = 0; done < order.size() && !interruption.isRequested(); done++) {
            if (!measure(order.get(done), done, order.size() - done)) {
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
                        sides.explain(
                                task(planned, request.limits(), OptionalLong.empty()),
                                evidence,
                                () -> progress.accept("Profiling " + plan.label(planned.id()))));
            }
        }
        return sides.wasInterrupted() ? Optional.empty() : Optional.of(verdicts(true));
    }

    /** One glance is noisy, so the cases that looked worst get another. That costs less than judging one of them in vain. */
    private void glanceTwice(Triage time, Interruption interruption) throws IOException {
        List<PlannedCase> cases =
                plan.cases.stream().filter(PlannedCase::isOnBothSides).toList();
        if (time.needsGlances(cases.size())) {
            int again = Triage.secondGlances(cases.size());
            glanceAt(cases, "glance", again, time, interruption);
            List<PlannedCase> worst = cases.stream()
                    .filter(planned -> !pairsOfGlances(planned).isEmpty())
                    .sorted(worstFirst())
                    .limit(again)
                    .toList();
            glanceAt(worst, "second glance", 0, time, interruption);
        }
        machine.meter().take();
    }

    /** Leaves time for so many glances after these. */
    private void glanceAt(List<PlannedCase> cases, String what, int later, Triage time, Interruption interruption)
            throws IOException {
        for (int done = 0; done < cases.size() && !interruption.isRequested(); done++) {
            Optional<Duration> length = time.timeForAGlance(cases.size() - done + later);
            if (length.isEmpty()) {
                break;
            }
            PlannedCase planned = cases.get(done);
            progress.accept("[" + what + " " + (done + 1) + "/" + cases.size() + ", " + Quantities.format(time.left())
                    + " left] " + plan.label(planned.id()));
            // A warm-up that the user fixed is for the verdicts.
            CaseTask task =
                    task(planned, new TimeLimits(length.get(), null), OptionalLong.of(time.endOfAGlance(length.get())));
            sides.glance(task, pairsOfGlances(planned)).ifPresent(glance -> glances.put(planned, glance));
        }
    }

    private List<ForkPair> pairsOfGlances(PlannedCase planned) {
        Glance glance = glances.get(planned);
        return glance == null ? List.of() : glance.pairs();
    }

    private Comparator<PlannedCase> worstFirst() {
        return Comparator.comparingDouble(this::suspicion).reversed();
    }

    /** A case that is gone takes no time, so it comes first. One that had no glance ranks as a change of its threshold. */
    private double suspicion(PlannedCase planned) {
        Glance glance = glances.get(planned);
        return planned.next() == null ? Double.POSITIVE_INFINITY : glance == null ? 1 : glance.suspicion();
    }

    /** Returns false if there is no time left for it. */
    private boolean measure(PlannedCase planned, int done, int toCome) throws IOException {
        Optional<TimeLimits> limits = triage == null || planned.next() == null
                ? Optional.of(request.limits())
                : triage.timeForACase(toCome, !glances.isEmpty()).map(request.limits()::allowing);
        if (limits.isEmpty()) {
            return false;
        }
        Duration left = triage == null ? request.limits().limit().multipliedBy(toCome) : triage.left();
        progress.accept("[" + (done + 1) + "/" + (done + toCome) + ", at most " + Quantities.format(left) + " left] "
                + plan.label(planned.id()));
        Optional<Evidence> found = sides.compare(
                task(planned, limits.get(), triage == null ? OptionalLong.empty() : OptionalLong.of(triage.end())));
        loads.add(machine.meter().take());
        if (found.isPresent() && !sides.wasInterrupted()) {
            Evidence evidence = found.get();
            evidence.findings()
                    .forEach(finding -> progress.accept("    "
                            + (evidence.findings().size() > 1 ? finding.id().method() + " " : "")
                            + finding.verdict()));
            reached.put(
                    planned,
                    evidence.main().verdict() == CaseVerdict.Verdict.MISSING || !known.isEmpty()
                            ? evidence
                            : evidence.noting(plan.pairing.contrast(planned)));
        }
        return true;
    }

    private Verdicts verdicts(boolean finished) {
        List<Judge.Case> cases = plan.cases.stream()
                .map(planned -> new Judge.Case(
                        Optional.ofNullable(reached.get(planned)).orElseGet(() -> unreached(planned, finished)),
                        planned.overheadBudget(plan.judge.policy()).isPresent(),
                        null))
                .collect(Collectors.toCollection(ArrayList::new));
        known.forEach(evidence -> cases.add(new Judge.Case(evidence, false, null)));
        return plan.judge.conclude(
                plan.coverage.warningFirst(finished ? warnings() : List.of("This comparison is unfinished.")),
                cases,
                List.of(),
                finished && !reached.isEmpty());
    }

    private Evidence unreached(PlannedCase planned, boolean finished) {
        CaseTask task = task(planned, request.limits(), OptionalLong.empty());
        Glance glance = glances.get(planned);
        if (!finished || glance == null) {
            return task.blank(finished ? CaseReason.Plain.OUT_OF_TOTAL_TIME : CaseReason.Plain.NOT_REACHED);
        }
        return Evidence.of(Finding.of(
                        planned.id(),
                        CaseReason.Plain.OUT_OF_TOTAL_TIME,
                        glance.estimate(),
                        task.criteria().threshold()))
                .noting(
                        glance.estimate().ratio() == null
                                ? List.of()
                                : List.of("The change shown is from one short pair."))
                .noting(glance.remarks());
    }

    private List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        List<PlannedCase> left = plan.cases.stream()
                .filter(planned -> !reached.containsKey(planned))
                .toList();
        if (!left.isEmpty()) {
            warnings.add(
                    "The total time left " + left.size() + " of " + plan.cases.size() + " cases undecided, of which "
                            + left.stream()
                                    .filter(planned -> !glances.containsKey(planned))
                                    .count() + " had not even a glance.");
        }
        Load.warning(loads).ifPresent(warnings::add);
        return warnings;
    }

    private CaseTask task(PlannedCase planned, TimeLimits limits, OptionalLong deadline) {
        return CaseTask.of(planned, limits, deadline, plan.judge);
    }
}
