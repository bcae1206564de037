package dev.tensormark.lockstep;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.UserPaths;
import dev.tensormark.gate.Policy;
import dev.tensormark.plan.Profile;
import dev.tensormark.project.Side;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Unchecked;
import dev.tensormark.result.Verdicts;
import dev.tensormark.stats.Risk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** What a comparison will measure, and what it leaves out. */
public final class Agenda {
    /** This shard's cases. */
    final List<Pairing.Planned> share;

    final Risk risk;
    final Pairing pairing;

    private final Verdicts blank;
    private final Function<CaseId, String> labels;
    private final Map<CaseId, String> reasons;

    private Agenda(
            Pairing pairing,
            List<Pairing.Planned> share,
            Risk risk,
            Verdicts blank,
            Function<CaseId, String> labels,
            Map<CaseId, String> reasons) {
        this.share = share;
        this.risk = risk;
        this.pairing = pairing;
        this.blank = blank;
        this.labels = labels;
        this.reasons = reasons;
    }

    static Agenda of(AbRequest request, Profile profile, CaseJudge judge, Side base, Side next) throws IOException {
        Pairing pairing = new Pairing(request, profile);
        List<Pairing.Planned> all = pairing.plan(judge.lists, base, next);
        List<CaseId> ids = all.stream().map(Pairing.Planned::id).toList();
        List<String> warnings = new ArrayList<>(pairing.warnings());
        warnings.addAll(new Policy(request.threshold(), profile.gate()).idleRules(ids));
        List<String> unchecked = new ArrayList<>(pairing.unchecked());
        for (GateRule rule : profile.builtIn() || !request.budgets() ? List.<GateRule>of() : profile.gate()) {
            boolean overheadIsJudged = all.stream()
                    .anyMatch(one -> one.base() != null
                            && one.next() != null
                            && rule.covers(one.next())
                            && !rule.covers(one.base()));
            Set<String> names = (overheadIsJudged ? rule.ceilings() : rule.budgets()).keySet();
            if (!names.isEmpty()
                    && (request.selection().isEverything()
                            || all.stream().map(Pairing.Planned::next).anyMatch(id -> id != null && rule.covers(id)))) {
                unchecked.add(
                        "ab judges changes only, so the budgets " + String.join(", ", names) + " for '" + rule.include()
                                + "' were not checked. Check them with run or compare, and give ab --no-budgets.");
            }
        }
        Map<CaseId, String> reasons = new HashMap<>();
        for (Pairing.Planned one :
                all.stream().filter(Pairing.Planned::isOnBothSides).toList()) {
            Optional<String> why = request.onlyChanged() ? judge.changes.any(one) : Optional.empty();
            if (judge.isMeasuredTwice(one)) {
                why = judge.changes.edit(one).map(edit -> "twice, since " + edit + " and other code or files changed");
            }
            why.ifPresent(reason -> reasons.put(one.id(), reason));
        }
        Map<Boolean, List<Pairing.Planned>> measured = all.stream()
                .collect(Collectors.partitioningBy(
                        one -> !request.onlyChanged() || !one.isOnBothSides() || reasons.containsKey(one.id())));
        List<Pairing.Planned> suite = requireNonNull(measured.get(true));
        int verdicts = 0;
        for (Pairing.Planned one : suite) {
            verdicts += judge.verdictsOf(one);
        }
        List<Map<String, String>> varied = request.varied();
        return new Agenda(
                pairing,
                request.selection().shareOf(suite),
                // The whole suite shares the risk, however it is sharded.
                Risk.ofOneCaseIn(verdicts),
                new Verdicts(
                        Verdicts.FORMAT_VERSION,
                        "ab",
                        name(base, varied.get(0)),
                        name(next, varied.get(1)),
                        request.selection().shard(),
                        warnings,
                        List.of(),
                        requireNonNull(measured.get(false)).stream()
                                .map(Pairing.Planned::id)
                                .toList(),
                        Unchecked.ofOthers(unchecked)),
                CaseId.masking(ids)
                        .andThen(CaseId.labels(
                                ids.stream().map(CaseId.masking(ids)).toList())),
                reasons);
    }

    public List<String> warnings() {
        return Stream.concat(blank.warnings().stream(), blank.unchecked().all().stream())
                .toList();
    }

    public List<CaseId> measured() {
        return share.stream()
                .filter(one -> one.next() != null)
                .map(Pairing.Planned::id)
                .toList();
    }

    public List<CaseId> leftOut() {
        return blank.notMeasured();
    }

    /** What will become of each case, in words. */
    public Map<CaseId, String> outlook() {
        Map<CaseId, String> outlook = new LinkedHashMap<>();
        share.forEach(one -> outlook.put(
                one.id(),
                one.base() == null
                        ? "measure: it is new"
                        : one.next() == null
                                ? "missing"
                                : reasons.containsKey(one.id()) ? "measure: " + reasons.get(one.id()) : "measure"));
        leftOut().forEach(id -> outlook.put(id, "not measured: it reaches nothing that changed"));
        return outlook;
    }

    public String label(CaseId id) {
        return labels.apply(id);
    }

    Verdicts verdicts(List<String> moreWarnings, List<String> moreUnchecked, List<CaseVerdict> cases) {
        return new Verdicts(
                blank.formatVersion(),
                blank.method(),
                blank.baseSource(),
                blank.newSource(),
                blank.shard(),
                Stream.concat(moreWarnings.stream(), blank.warnings().stream()).toList(),
                cases,
                leftOut(),
                blank.unchecked().and(Unchecked.ofOthers(moreUnchecked)));
    }

    private static String name(Side side, Map<String, String> varied) {
        return varied.isEmpty()
                ? side.name()
                : Verdicts.sourceWith(UserPaths.withoutHome(StringUtils.join(varied.entrySet(), ' ')), side.name());
    }
}
