package dev.tensormark.suite.run;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Reasons;
import dev.tensormark.common.UnreadableFileException;
import dev.tensormark.common.Values;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.common.facts.Availability;
import dev.tensormark.common.facts.ForkNeeds;
import dev.tensormark.measure.ForkLauncher;
import dev.tensormark.measure.Steadying;
import dev.tensormark.plan.Catalog;
import dev.tensormark.plan.Planner;
import dev.tensormark.plan.Profile;
import dev.tensormark.plan.ProfileReader;
import dev.tensormark.plan.Rivalries;
import dev.tensormark.project.ThisBuild;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.ForkSettings;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.RunRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.ExternalProfiler;
import org.openjdk.jmh.profile.Profiler;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.profile.ProfilerFactory;

/** Turns a request into a run whose cases are all pending or unavailable. Refuses bad input before any fork starts. */
public final class RunPlan {
    private final Catalog catalog = new Catalog();
    private final RunOrder request;
    private final Profile profile;
    private final Planner planner;

    private RunPlan(RunOrder request) {
        this.request = request;
        profile = ProfileReader.read(request.profile());
        planner = new Planner(catalog, profile, request.selection());
    }

    public static RunRecord of(RunOrder request) {
        return new RunPlan(request).plan();
    }

    private RunRecord plan() {
        checkProfile();
        planner.checkSelection(catalog.all(), Set.of());
        List<Planner.Case> requested = planner.cases(catalog.all(), Map.of());
        requested.stream()
                .flatMap(planned -> settings(planned).profilers().stream())
                .distinct()
                .forEach(RunPlan::profiler);
        checkRequiredNames();
        // Against the whole suite, since any one shard may be without a required device's cases by chance.
        Requirements.checkPlanned(
                request.required(), () -> requested.stream().flatMap(planned -> resolve(planned).stream()));

        Rivalries rivalries = new Rivalries(requested, request.compare());
        rivalries.checkAnyIn(() -> requested.stream()
                .flatMap(planned -> resolve(planned).stream().map(placed -> Map.entry(planned, placed.id()))));
        List<CaseRecord> cases = share(requested, rivalries);
        return new RunRecord(
                RunRecord.FORMAT_VERSION,
                profile.name(),
                request.selection().shard(),
                request.required(),
                List.copyOf(request.selection().overrides().keySet()),
                request.accuracy().equals(AccuracyLimit.NONE)
                        ? profile.gate()
                        : Stream.concat(
                                        profile.gate().stream(),
                                        Stream.of(GateRule.holding(
                                                "MaskInferenceBenchmark|Camera|SharedModelBenchmark",
                                                request.accuracy())))
                                .toList(),
                ThisBuild.commit(),
                Provenance.now(),
                null,
                Provenance.environment(catalog.preflightsInUse()),
                cases);
    }

    /** Sharded before devices are looked at, so that shards on unlike machines still cover every case. Rivals stay together. */
    private List<CaseRecord> share(List<Planner.Case> requested, Rivalries rivalries) {
        // A case on "all" devices may turn out to be the rival of one that names its device.
        Set<String> open = requested.stream()
                .flatMap(planned -> planned.checked().entrySet().stream())
                .filter(param -> param.getValue().equals("all"))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        Function<Planner.Case, Object> unit = planned -> {
            Map<String, String> known = new TreeMap<>(planned.id().params());
            known.keySet().removeAll(open);
            return rivalries.key(planned, planned.benchmark().id(known));
        };
        Set<Object> own = Set.copyOf(request.selection()
                .shareOf(requested.stream().map(unit).distinct().toList()));
        Map<CaseId, CaseRecord> cases = new LinkedHashMap<>();
        Map<Object, List<CaseRecord>> groups = new LinkedHashMap<>();
        for (Planner.Case planned : requested) {
            for (CaseRecord placed : own.contains(unit.apply(planned)) ? resolve(planned) : List.<CaseRecord>of()) {
                if (!repeatsAnyOf(cases.keySet(), placed)
                        && cases.putIfAbsent(placed.id(), placed) == null
                        && placed.reason() == null) {
                    groups.computeIfAbsent(rivalries.key(planned, placed.id()), key -> new ArrayList<>())
                            .add(placed);
                }
            }
        }
        List<List<CaseRecord>> rivals =
                groups.values().stream().filter(group -> group.size() > 1).toList();
        for (int i = 0; i < rivals.size(); i++) {
            for (CaseRecord planned : rivals.get(i)) {
                cases.put(planned.id(), asRival(planned, rivals.get(i).get(0).settings(), i + 1));
            }
        }
        return List.copyOf(cases.values());
    }

    /** A built-in profile cannot know that two of its settings are one on this machine. What the user names is always run. */
    private boolean repeatsAnyOf(Set<CaseId> earlier, CaseRecord planned) {
        if (!profile.builtIn() || planned.reason() != null) {
            return false;
        }
        Map<String, String> spelt = new TreeMap<>(
                Availability.of(catalog.preflight(planned.id().className())).spellOut(planned.params()));
        spelt.putAll(Values.only(request.selection().overrides().keySet(), planned.params()));
        return earlier.contains(new CaseId(planned.benchmark(), planned.mode(), planned.threads(), spelt));
    }

    /** Rivals take their turns together, so all are measured for as long as the first. */
    private static CaseRecord asRival(CaseRecord planned, ForkSettings first, int group) {
        ForkSettings own = planned.settings();
        for (String profiler : own.profilers()) {
            if (profiler(profiler) instanceof ExternalProfiler) {
                throw new BadInputException(
                        "The profiler '" + profiler
                                + "' watches a whole fork, so it would also count the waits of cases that are timed in alternation. Leave it out, or give --compare none.");
            }
        }
        return CaseRecord.pending(
                        planned.id(),
                        new ForkSettings(
                                first.forks(),
                                first.warmupIterations(),
                                first.warmupMillis(),
                                first.iterations(),
                                first.iterationMillis(),
                                own.timeoutMillis(),
                                own.profilers(),
                                own.jvmArgs(),
                                own.steadying(),
                                first.samples()))
                .withRival(new CaseRecord.Rival(group, List.of()));
    }

    private void checkProfile() {
        if (profile.entries().isEmpty()) {
            throw new UnreadableFileException(profile.name(), ProfileReader.NEEDS_BENCHMARKS);
        }
        try {
            planner.checkProfile(catalog.all());
        } catch (BadInputException e) {
            throw new UnreadableFileException(profile.name(), String.valueOf(e.getMessage()));
        }
    }

    private List<CaseRecord> resolve(Planner.Case requested) {
        List<CaseRecord> cases = new ArrayList<>();
        for (Planner.Placed placed : planner.place(requested)) {
            CaseRecord pending = CaseRecord.pending(placed.id(), settings(requested));
            String reason = placed.unavailable();
            cases.add(reason == null ? pending : pending.endedAs(CaseRecord.Status.UNAVAILABLE, Reasons.tidy(reason)));
        }
        return cases;
    }

    private ForkSettings settings(Planner.Case planned) {
        ForkSettings settings = catalog.annotatedSettings(planned.id());
        for (Profile.Settings given : planned.entry().settings()) {
            settings = given.over(settings, planned.id().mode().equals(Mode.SingleShotTime.shortLabel()));
        }
        if (request.time() != null && settings.iterationMillis() > 0) {
            settings = settings.lasting(request.time());
        }
        if (request.steady() && Steadying.suits(planned.id())) {
            long bytes =
                    ForkNeeds.of(catalog.preflight(planned.id().className())).guessBytes(planned.checked());
            settings =
                    settings.steadiedWith(Steadying.ofOwnHeap(settings.jvmArgs(), (bytes - ForkNeeds.USUAL_BYTES) / 2));
        }
        return needsAllocation(planned.id()) ? settings.withProfiler("gc") : settings;
    }

    private boolean needsAllocation(CaseId id) {
        return profile.gate().stream()
                .anyMatch(rule -> rule.budgets().containsKey(GateRule.BYTES_PER_CALL) && rule.covers(id));
    }

    private static Profiler profiler(String profiler) {
        try {
            return ProfilerFactory.getProfilerOrException(ForkLauncher.profilerConfig(profiler));
        } catch (ProfilerException e) {
            throw new BadInputException("The profiler '" + profiler + "' cannot be used: "
                    + Reasons.tidy(String.valueOf(e.getMessage())) + ". The flag -lprof lists those that can.");
        }
    }

    private void checkRequiredNames() {
        List<String> known = catalog.preflightsInUse().stream()
                .flatMap(preflight -> Availability.of(preflight).requirableNames().stream())
                .distinct()
                .toList();
        for (String name : request.required()) {
            if (!known.contains(Requirements.kind(name))) {
                throw new BadInputException(Values.unknown("engine or device to require", name, known));
            }
        }
    }
}
