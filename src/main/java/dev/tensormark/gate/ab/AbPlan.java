package dev.tensormark.gate.ab;

import dev.tensormark.common.UserPaths;
import dev.tensormark.gate.Coverage;
import dev.tensormark.gate.Judge;
import dev.tensormark.gate.Policy;
import dev.tensormark.gate.Reason;
import dev.tensormark.gate.SuiteReason;
import dev.tensormark.plan.Profile;
import dev.tensormark.plan.Selection;
import dev.tensormark.plan.Triage;
import dev.tensormark.project.Modules;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Verdicts;
import dev.tensormark.select.Outlook;
import dev.tensormark.select.Shards;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What a comparison will measure, and what it leaves out. */
public final class AbPlan {
    /** The agenda for this shard's cases. */
    final Agenda agenda;

    final Judge judge;
    final Coverage coverage;
    final Pairing pairing;
    private final Function<CaseId, String> labels;

    /** {@code triage} is null unless {@code --total-time} is already counting down. */
    AbPlan(AbRequest request, ModulePairs sides, Modules base, Modules next, @Nullable Triage running)
            throws IOException {
        Profile profile = request.profile();
        pairing = new Pairing(request);
        List<PlannedCase> all = pairing.plan(sides.all());
        Judge ofOneVerdict = request.terms().judge(profile.gate(), request.proposed());
        Selection asked = request.selection();
        agenda = Agenda.of(
                Shards.part(
                        all,
                        planned -> sides.of(planned).expected(planned, request.limits(), Duration.ZERO),
                        asked.shardIndex(),
                        asked.shardCount()),
                request,
                sides,
                running);
        int verdicts = 0;
        for (PlannedCase planned : agenda.cases().keySet()) {
            verdicts += sides.of(planned).verdictsOf(planned, ofOneVerdict);
        }
        // Each shard has an equal part of the suite's risk.
        judge = ofOneVerdict.sharingRiskAmong(verdicts * asked.shardCount());

        List<CaseId> ids = all.stream().map(PlannedCase::id).toList();
        UnaryOperator<CaseId> masked = CaseId.masking(ids);
        labels = masked.andThen(CaseId.labels(ids.stream().map(masked).toList()));
        List<GateRule> budgeted = profile.builtIn() || !request.budgets()
                ? List.of()
                : Stream.concat(profile.gate().stream(), request.proposed().stream())
                        .distinct()
                        .toList();
        List<SuiteReason> unchecked = new ArrayList<>(pairing.unchecked());
        budgeted.forEach(
                rule -> budgetsLeftUnchecked(rule, all, request.selection().isEverything())
                        .ifPresent(unchecked::add));
        // A shard cannot tell from its own verdicts that no case of the suite has a percentile.
        request.terms().metrics().stream()
                .filter(metric -> metric.isATail()
                        && ids.stream().noneMatch(id -> id.mode().equals("sample")))
                .sorted()
                .forEach(metric -> unchecked.add(new SuiteReason.NoCaseHasMetric(metric)));
        coverage = new Coverage(
                "ab",
                name(request, 0, base),
                name(request, 1, next),
                request.selection().shard(),
                agenda.notAffected(),
                agenda.selected(),
                Stream.<Collection<? extends Reason>>of(
                                pairing.suggested(),
                                judge.policy().idleRules(withMetrics(ids, request)),
                                untraced(),
                                notBuilt(next.notBuilt()))
                        .flatMap(Collection::stream)
                        .map(Reason::text)
                        .toList(),
                unchecked);
    }

    private static List<SuiteReason> notBuilt(List<String> files) {
        return files.isEmpty() ? List.of() : List.of(new SuiteReason.NotBuilt(files.size(), files.get(0)));
    }

    private List<SuiteReason> untraced() {
        List<Outlook> all = outlook().stream()
                .filter(one -> one.impact().whyUntraced().isPresent())
                .toList();
        return all.stream()
                .limit(1)
                .<SuiteReason>map(first -> new SuiteReason.Untraced(
                        all.size(),
                        label(first.id()),
                        first.impact().whyUntraced().orElseThrow()))
                .toList();
    }

    /** A rule can be meant for a metric's verdict alone. */
    private static List<CaseId> withMetrics(List<CaseId> cases, AbRequest request) {
        return cases.stream()
                .flatMap(id -> Stream.concat(
                        Stream.of(id), request.terms().metrics().stream().map(metric -> metric.of(id))))
                .toList();
    }

    /** The only budget that {@code ab} can check is an overhead between the two values of {@code --vary}. */
    private static Optional<SuiteReason> budgetsLeftUnchecked(
            GateRule rule, List<PlannedCase> all, boolean everything) {
        boolean overheadIsJudged = all.stream()
                .anyMatch(planned ->
                        planned.overheadBudget(new Policy(0, List.of(rule))).isPresent());
        Set<String> names = (overheadIsJudged ? rule.ceilings() : rule.budgets()).keySet();
        boolean applies =
                everything || all.stream().map(PlannedCase::next).anyMatch(id -> id != null && rule.covers(id));
        return names.isEmpty() || !applies
                ? Optional.empty()
                : Optional.of(new SuiteReason.BudgetsUnderAb(rule, names));
    }

    public List<String> warnings() {
        return Stream.concat(
                        coverage.warnings().stream(),
                        coverage.unchecked().stream().map(Reason::text))
                .toList();
    }

    public Coverage coverage() {
        return coverage;
    }

    /** The cases to be taken up, in their order. */
    public List<Outlook> outlook() {
        return List.copyOf(agenda.cases().values());
    }

    public String label(CaseId id) {
        return labels.apply(id);
    }

    private static String name(AbRequest request, int index, Modules side) {
        if (request.vary() != null && !request.vary().labels().isEmpty()) {
            return request.vary().labels().get(index);
        }
        Map<String, String> varied = request.varied().get(index);
        return varied.isEmpty()
                ? side.name()
                : Verdicts.sourceWith(UserPaths.withoutHome(StringUtils.join(varied.entrySet(), ' ')), side.name());
    }
}
