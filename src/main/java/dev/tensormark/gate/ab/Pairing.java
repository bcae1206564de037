package dev.tensormark.gate.ab;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.gate.CaseMatcher;
import dev.tensormark.gate.Reason;
import dev.tensormark.gate.SuiteReason;
import dev.tensormark.plan.Catalog;
import dev.tensormark.plan.Listed;
import dev.tensormark.plan.Planner;
import dev.tensormark.plan.Profile;
import dev.tensormark.project.Side;
import dev.tensormark.project.SideFiles;
import dev.tensormark.result.CaseId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pairs up the cases of two sides. */
final class Pairing {

    /** A parameter that tells apart the benchmarks of one name in several modules. No Java field can have this name. */
    static final String MODULE = "in-module";

    private final AbRequest request;
    private final Planner planner;
    private final Set<SuiteReason> suggested = new LinkedHashSet<>();
    private final Set<SuiteReason> unchecked = new LinkedHashSet<>();

    /**
     * One side's case.
     *
     * @param reported lacks the varied parameter
     * @param asked the case before it was fitted to the side's files, and its place among the devices
     */
    private record OneSided(
            String module,
            CaseId reported,
            CaseId run,
            List<Object> asked,
            Profile.Entry entry,
            @Nullable String unavailable) {}

    Pairing(AbRequest request) {
        this.request = request;
        planner = new Planner(new Catalog(), request.profile(), request.selection());
    }

    List<PlannedCase> plan(List<ModulePairs.Pair> modules) {
        List<Map<String, String>> varied = request.varied();
        List<Listed> all = modules.stream().flatMap(Pairing::listedIn).toList();
        if (all.isEmpty()) {
            throw new BadInputException(
                    "Neither side lists a benchmark. If the build's includes for JMH match none, give a pattern in their place, such as '.' for all.");
        }
        planner.checkProfile(all);
        planner.checkSelection(all, varied.get(0).keySet());
        Map<String, Long> modulesWith = modules.stream()
                .flatMap(module -> listedIn(module).map(Listed::benchmark).distinct())
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
        Predicate<Listed> isAmbiguous = listed -> modulesWith.getOrDefault(listed.benchmark(), 0L) > 1;
        List<CaseMatcher.Match<OneSided>> matches = new ArrayList<>();
        for (ModulePairs.Pair pair : modules) {
            matches.addAll(match(
                    cases(pair.module(), pair.ofBase(), varied.get(0), pair.base(), isAmbiguous),
                    cases(pair.module(), pair.ofNew(), varied.get(1), pair.next(), isAmbiguous)));
        }
        Function<CaseId, String> labels = CaseId.labels(
                matches.stream().map(match -> match.either().reported).toList());
        List<CaseId> available = matches.stream()
                .map(CaseMatcher.Match::either)
                .filter(sided -> sided.unavailable == null)
                .map(OneSided::reported)
                .toList();
        List<PlannedCase> planned = new ArrayList<>();
        for (CaseMatcher.Match<OneSided> match : matches) {
            OneSided base = match.base();
            OneSided next = match.next();
            OneSided either = match.either();
            String unavailable = base != null && base.unavailable != null ? base.unavailable : either.unavailable;
            if (unavailable == null) {
                List<String> notes = base == null || next == null
                        ? List.of()
                        : CaseMatcher.differences(base.reported, next.reported);
                planned.add(new PlannedCase(
                        either.module,
                        either.reported,
                        base == null ? null : base.run,
                        next == null ? null : next.run,
                        either.entry,
                        notes));
            } else {
                boolean onOneSide = Stream.of(base, next).anyMatch(side -> side != null && side.unavailable == null);
                boolean asked = onOneSide
                        || SuiteReason.Unavailable.wasAskedFor(
                                either.reported,
                                request.profile().builtIn(),
                                request.selection().overrides().keySet(),
                                available);
                (asked ? unchecked : suggested)
                        .add(new SuiteReason.Unavailable(labels.apply(either.reported), unavailable, onOneSide));
            }
        }
        if (planned.stream().allMatch(found -> found.next() == null)
                || (planned.stream().noneMatch(PlannedCase::isOnBothSides)
                        && planned.stream().anyMatch(found -> found.next() == null))) {
            Optional<String> unavailable = Stream.concat(unchecked.stream(), suggested.stream())
                    .map(Reason::text)
                    .findFirst();
            throw unavailable.isEmpty()
                    ? new BadInputException(
                            "The two sides have no case in common. Compare jars with the same benchmarks, modes and parameters.")
                    : new UnavailableException(unavailable.get());
        }
        return planned;
    }

    List<String> contrast(PlannedCase planned) {
        return request.vary() == null || planned.base() == null || planned.next() == null
                ? List.of()
                : planner.contrast(planned.base(), planned.next());
    }

    /** The unavailable cases that were asked for, or that one side could have run. */
    Set<SuiteReason> unchecked() {
        return unchecked;
    }

    /** The unavailable cases that only a built-in profile suggested. */
    Set<SuiteReason> suggested() {
        return suggested;
    }

    /** A replaced model can take another shape, and is still the same case. */
    private static List<CaseMatcher.Match<OneSided>> match(List<OneSided> base, List<OneSided> next) {
        Set<CaseId> inBase = base.stream().map(OneSided::reported).collect(Collectors.toSet());
        Set<CaseId> inNew = next.stream().map(OneSided::reported).collect(Collectors.toSet());
        Map<List<Object>, CaseId> refitted = new HashMap<>();
        next.stream()
                .filter(sided -> !inBase.contains(sided.reported))
                .forEach(sided -> refitted.put(sided.asked, sided.reported));
        return CaseMatcher.match(
                base,
                next,
                sided -> inNew.contains(sided.reported)
                        ? sided.reported
                        : refitted.getOrDefault(sided.asked, sided.reported));
    }

    private static Stream<Listed> listedIn(ModulePairs.Pair module) {
        return Stream.concat(module.ofBase().stream(), module.ofNew().stream());
    }

    private List<OneSided> cases(
            String module, List<Listed> listed, Map<String, String> varied, Side side, Predicate<Listed> isAmbiguous) {
        SideFiles files = side.files();
        Map<CaseId, OneSided> cases = new LinkedHashMap<>();
        for (Planner.Case planned : planner.cases(listed, varied, files == null ? value -> value : files::locate)) {
            List<Planner.Placed> places = planner.place(planned);
            for (int i = 0; i < places.size(); i++) {
                Map<String, String> params = new TreeMap<>(places.get(i).id().params());
                params.replaceAll((name, value) -> files == null ? value : files.unlocate(value));
                CaseId run = planned.benchmark().id(params);
                params.keySet().removeAll(varied.keySet());
                if (isAmbiguous.test(planned.benchmark())) {
                    params.put(MODULE, module);
                }
                CaseId reported = planned.benchmark().id(params);
                cases.putIfAbsent(
                        reported,
                        new OneSided(
                                module,
                                reported,
                                run,
                                List.of(planned.benchmark().id(planned.asked()), i),
                                planned.entry(),
                                places.get(i).unavailable()));
            }
        }
        return List.copyOf(cases.values());
    }
}
