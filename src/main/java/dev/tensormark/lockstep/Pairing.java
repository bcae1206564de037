package dev.tensormark.lockstep;

import dev.tensormark.gate.CaseMatcher;
import dev.tensormark.plan.Catalog;
import dev.tensormark.plan.Listed;
import dev.tensormark.plan.Planner;
import dev.tensormark.plan.Profile;
import dev.tensormark.result.CaseId;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.UnavailableException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pairs up the cases of two sides. */
final class Pairing {

    private final AbRequest request;
    private final Planner planner;
    private final Set<String> warnings = new LinkedHashSet<>();

    /** A case as reported, and as each side runs it if it has it. */
    record Planned(
            CaseId id, @Nullable CaseId base, @Nullable CaseId next, Profile.Entry entry, List<String> notes) {
        boolean isOnBothSides() {
            return base != null && next != null;
        }
    }

    /** One side's case. The id that it is reported under lacks the varied parameter. */
    private record OneSided(
            CaseId reported,
            CaseId run,
            Profile.Entry entry,
            @Nullable String unavailable) {}

    Pairing(AbRequest request, Profile profile) {
        this.request = request;
        planner = new Planner(new Catalog(), profile, request.selection());
    }

    List<Planned> plan(List<Listed> inBase, List<Listed> inNew) {
        List<Map<String, String>> varied = request.varied();
        List<Listed> all = Stream.concat(inBase.stream(), inNew.stream()).toList();
        planner.checkProfile(all);
        planner.checkSelection(all, varied.get(0).keySet());
        List<CaseMatcher.Match<OneSided>> matches =
                CaseMatcher.match(cases(inBase, varied.get(0)), cases(inNew, varied.get(1)), OneSided::reported);
        Function<CaseId, String> labels = CaseId.labels(
                matches.stream().map(match -> match.either().reported).toList());
        List<Planned> planned = new ArrayList<>();
        for (CaseMatcher.Match<OneSided> match : matches) {
            OneSided base = match.base();
            OneSided next = match.next();
            OneSided either = match.either();
            String unavailable = base != null && base.unavailable != null ? base.unavailable : either.unavailable;
            if (unavailable == null) {
                List<String> notes = base == null || next == null
                        ? List.of()
                        : CaseMatcher.differences(base.reported, next.reported);
                planned.add(new Planned(
                        either.reported,
                        base == null ? null : base.run,
                        next == null ? null : next.run,
                        either.entry,
                        notes));
            } else {
                warnings.add(labels.apply(either.reported) + " is unavailable and was not compared: " + unavailable);
            }
        }
        if (planned.stream().noneMatch(Planned::isOnBothSides)) {
            throw warnings.isEmpty()
                    ? new BadInputException(
                            "The two sides have no case in common. Compare jars with the same benchmarks, modes and parameters.")
                    : new UnavailableException(warnings.iterator().next());
        }
        return planned;
    }

    List<String> contrast(Planned one) {
        return request.vary() == null || one.base == null || one.next == null
                ? List.of()
                : planner.contrast(one.base, one.next);
    }

    Set<String> warnings() {
        return warnings;
    }

    private List<OneSided> cases(List<Listed> listed, Map<String, String> varied) {
        Map<CaseId, OneSided> cases = new LinkedHashMap<>();
        for (Planner.Case one : planner.cases(listed, varied)) {
            for (Planner.Placed placed : planner.place(one)) {
                Map<String, String> shared = new TreeMap<>(placed.id().params());
                shared.keySet().removeAll(varied.keySet());
                CaseId reported = one.benchmark().id(shared);
                cases.putIfAbsent(reported, new OneSided(reported, placed.id(), one.entry(), placed.unavailable()));
            }
        }
        return List.copyOf(cases.values());
    }
}
