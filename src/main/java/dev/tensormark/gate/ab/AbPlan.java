package dev.tensormark.gate.ab;

import dev.tensormark.common.UserPaths;
import dev.tensormark.gate.Coverage;
import dev.tensormark.gate.Judge;
import dev.tensormark.gate.Policy;
import dev.tensormark.gate.Reason;
import dev.tensormark.gate.SuiteReason;
import dev.tensormark.plan.Profile;
import dev.tensormark.project.Side;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Verdicts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** What a comparison will measure, and what it leaves out. */
public final class AbPlan {
    /** This shard's cases. */
    final List<PlannedCase> cases;

    final Judge judge;
    final Coverage coverage;
    final Pairing pairing;
    private final Function<CaseId, String> labels;

    /** Why a case is measured at all under {@code --only-changed}, or why twice. */
    private final Map<CaseId, String> reasons = new HashMap<>();

    AbPlan(AbRequest request, CaseComparer sides, Side base, Side next) throws IOException {
        Profile profile = request.profile();
        pairing = new Pairing(request);
        List<PlannedCase> all = pairing.plan(sides.lists, base, next);
        Judge ofOneVerdict = request.terms().judge(profile.gate(), request.proposed());
        List<PlannedCase> suite = new ArrayList<>();
        List<CaseId> leftOut = new ArrayList<>();
        int verdicts = 0;
        for (PlannedCase planned : all) {
            Optional<String> reason = sides.isMeasuredTwice(planned)
                    ? sides.changes
                            .edit(planned)
                            .map(edit -> "twice, since " + edit + " and other code or files changed")
                    : request.onlyChanged() && planned.isOnBothSides() ? sides.changes.any(planned) : Optional.empty();
            reason.ifPresent(why -> reasons.put(planned.id(), why));
            if (request.onlyChanged() && planned.isOnBothSides() && reason.isEmpty()) {
                leftOut.add(planned.id());
            } else {
                suite.add(planned);
                verdicts += sides.verdictsOf(planned, ofOneVerdict);
            }
        }
        cases = request.selection().shareOf(suite);
        judge = ofOneVerdict.sharingRiskAmong(verdicts);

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
                leftOut,
                Stream.concat(
                                pairing.suggested().stream(),
                                judge.policy().idleRules(withMetrics(ids, request)).stream())
                        .map(Reason::text)
                        .toList(),
                unchecked);
    }

    /** A rule can be meant for a metric's verdict alone. */
    private static List<CaseId> withMetrics(List<CaseId> cases, AbRequest request) {
        return cases.stream()
                .flatMap(id -> Stream.concat(
                        Stream.of(id), request.terms().metrics().stream().map(metric -> metric.of(id))))
                .toList();
    }

    /** Of all budgets, a comparison can check only an overhead between the two values that it varies. */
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

    public List<CaseId> measured() {
        return cases.stream()
                .filter(planned -> planned.next() != null)
                .map(PlannedCase::id)
                .toList();
    }

    public List<CaseId> leftOut() {
        return coverage.notMeasured();
    }

    /** What will become of each case, in words. */
    public Map<CaseId, String> outlook() {
        Map<CaseId, String> outlook = new LinkedHashMap<>();
        for (PlannedCase planned : cases) {
            String reason = planned.base() == null ? "it is new" : reasons.get(planned.id());
            outlook.put(
                    planned.id(),
                    planned.next() == null ? "missing" : reason == null ? "measure" : "measure: " + reason);
        }
        leftOut().forEach(id -> outlook.put(id, "not measured: it reaches nothing that changed"));
        return outlook;
    }

    public String label(CaseId id) {
        return labels.apply(id);
    }

    private static String name(AbRequest request, int index, Side side) {
        if (request.vary() != null && !request.vary().labels().isEmpty()) {
            return request.vary().labels().get(index);
        }
        Map<String, String> varied = request.varied().get(index);
        return varied.isEmpty()
                ? side.name()
                : Verdicts.sourceWith(UserPaths.withoutHome(StringUtils.join(varied.entrySet(), ' ')), side.name());
    }
}
