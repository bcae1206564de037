package dev.tensormark.gate.ab;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Interruption;
import dev.tensormark.common.Scratch;
import dev.tensormark.common.UserPaths;
import dev.tensormark.gate.CaseReason;
import dev.tensormark.gate.Evidence;
import dev.tensormark.gate.Finding;
import dev.tensormark.gate.Judge;
import dev.tensormark.gate.Policy;
import dev.tensormark.gate.Terms;
import dev.tensormark.measure.JmhLock;
import dev.tensormark.measure.turns.ForkHost;
import dev.tensormark.measure.turns.Hosts;
import dev.tensormark.measure.turns.Machine;
import dev.tensormark.measure.turns.SideProcess;
import dev.tensormark.plan.Triage;
import dev.tensormark.project.Modules;
import dev.tensormark.project.Side;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Verdicts;
import dev.tensormark.select.Selector;
import dev.tensormark.stats.Risk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Compares two sides case by case, with forks that take turns so that both meet the same machine. */
public final class AbComparison implements AutoCloseable {

    private final AbRequest request;

    private final ForkHost.Starter starter;
    private final Machine machine;
    private final Interruption interruption;
    private final Selector.Means tracing;
    private final List<Evidence> known = new ArrayList<>();
    private Consumer<Recording> recorder = unused -> {};
    private @Nullable ModulePairs open;

    /** Checks as much of the request as it can without the sides, which may take minutes to build. */
    public AbComparison(AbRequest request, Scratch scratch, Interruption interruption, Consumer<String> progress) {
        this(
                request,
                (role, side) ->
                        new SideProcess(role, side, scratch, request.limits().patience()),
                Machine.real(),
                interruption,
                new Selector.Means(
                        scratch,
                        keptTraces(),
                        Runtime.getRuntime().availableProcessors(),
                        request.limits().patience(),
                        progress));
    }

    AbComparison(
            AbRequest request,
            ForkHost.Starter starter,
            Machine machine,
            Interruption interruption,
            Selector.Means tracing) {
        this.request = request;
        this.starter = starter;
        this.machine = machine;
        this.interruption = interruption;
        this.tracing = tracing;

        request.varied();
        request.selection().overrides();
    }

    /** The folder in which traces are kept between runs. */
    public static Path keptTraces() {
        return UserPaths.cacheFolder().resolve("traces");
    }

    /** Adds what is known of the sides' answers, to be judged with their speed. */
    public void include(Evidence ofTheAnswers) {
        known.add(ofTheAnswers);
    }

    /** Hands the recording of each later measurement to the recorder, as soon as that measurement ends. */
    public void recordWith(Consumer<Recording> recorder) {
        this.recorder = recorder;
    }

    /** What would be compared. */
    public AbPlan plan(Modules base, Modules next) throws IOException {
        return new AbPlan(request, start(base, next), base, next, null);
    }

    /**
     * The verdicts, or nothing after an interruption.
     *
     * @param soFar is given the verdicts after each case but the last, with the cases still to come as inconclusive
     */
    public Optional<Verdicts> compare(Modules base, Modules next, Consumer<Verdicts> soFar) throws IOException {
        JmhLock lock = new JmhLock();
        try (lock) {
            return compareUnlocked(base, next, soFar);
        }
    }

    /** As {@link #compare}, for a caller that holds JMH's lock. */
    public Optional<Verdicts> compareUnlocked(Modules base, Modules next, Consumer<Verdicts> soFar) throws IOException {
        Triage triage = request.totalTime() == null ? null : new Triage(request.totalTime(), machine.clock());
        ModulePairs sides = start(base, next);
        return new SuiteRun(
                        request,
                        new AbPlan(request, sides, base, next, triage),
                        sides,
                        machine,
                        triage,
                        known,
                        tracing.progress())
                .run(interruption, soFar);
    }

    /**
     * One verdict of an earlier comparison for two other sides, at a threshold and a risk of the caller's, who holds
     * JMH's lock. Nothing after an interruption.
     *
     * @throws BadInputException if a side cannot start, or they have no case in common
     */
    public Optional<CaseVerdict> again(
            CaseId verdict, Modules base, Modules next, double threshold, Risk risk, boolean explain)
            throws IOException {
        try (ModulePairs sides = start(base, next)) {
            CaseTask task = task(verdict, sides, new Judge(new Policy(threshold, List.of()), request.terms(), risk));
            Evidence measured = sides.use(task.planned()).compare(task).orElseThrow();
            Evidence evidence = explain ? sides.use(task.planned()).explain(task, measured, () -> {}) : measured;
            Finding wanted = evidence.findings().stream()
                    .filter(finding -> finding.id().benchmark().equals(verdict.benchmark()))
                    .findFirst()
                    .orElseGet(() -> Finding.blank(
                            verdict,
                            measured.main().estimate().ratio() == null
                                    ? measured.main().reason()
                                    : CaseReason.Plain.METRIC_NOT_RECORDED,
                            threshold));
            return sides.wasInterrupted()
                    ? Optional.empty()
                    : Optional.of(Judge.verdict(wanted, evidence).named(verdict));
        }
    }

    /**
     * How a side fails on the case of an earlier verdict, or nothing if it works. The caller holds JMH's lock.
     *
     * @throws BadInputException if the side cannot start, or lacks the case
     */
    public Optional<String> failure(CaseId verdict, Modules side) throws IOException {
        try (ModulePairs sides = start(side, side)) {
            CaseTask task = task(
                    verdict,
                    sides,
                    Terms.of(request.terms().threshold(), Set.of()).judge(List.of()));
            return sides.use(task.planned()).failure(task);
        }
    }

    public boolean leavesOutUnaffected() {
        return request.onlyChanged();
    }

    /** Whether the case of an earlier verdict runs nothing that differs between two sides. */
    public boolean isUnaffected(CaseId verdict, Modules base, Modules next) throws IOException {

        try (ModulePairs sides = start(base, next)) {
            PlannedCase planned = caseOf(verdict, sides);
            sides.of(planned).changes.trace(List.of(planned), () -> false);
            return !sides.of(planned).changes.impact(planned).isAffected();
        }
    }

    /** Whether the side lists the benchmark of an earlier verdict. */
    public boolean has(CaseId verdict, Modules side) throws IOException {
        try (ModulePairs sides = start(side, side)) {
            return sides.all().stream()
                    .flatMap(module -> module.ofBase().stream())
                    .anyMatch(
                            listed -> listed.benchmark().equals(StringUtils.substringBefore(verdict.benchmark(), ':')));
        }
    }

    private CaseTask task(CaseId verdict, ModulePairs sides, Judge judge) {
        return CaseTask.of(caseOf(verdict, sides), request.limits(), OptionalLong.empty(), judge);
    }

    /** The case that an earlier verdict belongs to. */
    private PlannedCase caseOf(CaseId verdict, ModulePairs sides) {
        CaseId whole = new CaseId(
                StringUtils.substringBefore(verdict.benchmark(), ':'),
                verdict.mode(),
                verdict.threads(),
                verdict.params());
        List<PlannedCase> all = new Pairing(request).plan(sides.all());
        // The verdict has its secrets masked.
        UnaryOperator<CaseId> masked =
                CaseId.masking(all.stream().map(PlannedCase::id).toList());
        return all.stream()
                // Parameters come and go in a history.
                .filter(planned -> planned.next() != null
                        && planned.id().benchmark().equals(whole.benchmark())
                        && planned.id().mode().equals(whole.mode())
                        && planned.module().equals(whole.params().getOrDefault(Pairing.MODULE, planned.module()))
                        && masked.apply(planned.id()).params().entrySet().stream()
                                .allMatch(param -> param.getValue()
                                        .equals(whole.params().getOrDefault(param.getKey(), param.getValue()))))
                .findFirst()
                .orElseThrow(() -> new BadInputException("It lacks " + whole.shortName() + "."));
    }

    private ModulePairs start(Modules base, Modules next) throws IOException {
        close();
        open = new ModulePairs(
                base, next, (ofBase, ofNew) -> new CaseComparer(this::pair, ofBase, ofNew, tracing, interruption));
        return open;
    }

    private PairedSides pair(Side base, Side next) {
        return new PairedSides(new Hosts(starter, base, next), request.steady(), machine, interruption, recorder);
    }

    @Override
    public void close() {
        if (open != null) {
            open.close();
            open = null;
        }
    }
}
