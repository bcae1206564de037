package dev.tensormark.run;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.ForkSettings;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.RunRecord;
import dev.tensormark.result.UnreadableFileException;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.Preflight;
import dev.tensormark.workload.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.profile.ProfilerFactory;
import org.openjdk.jmh.runner.BenchmarkListEntry;

/** Turns a request into a run whose cases are all pending or unavailable. Refuses bad input before any fork starts. */
public final class Planner {
    private final Catalog catalog = new Catalog();
    private final RunRequest request;

    private Planner(RunRequest request) {
        this.request = request;
    }

    public static RunRecord plan(RunRequest request) {
        return new Planner(request).plan();
    }

    private RunRecord plan() {
        Profile profile = ProfileReader.read(request.profile());
        if (profile.entries().isEmpty()) {
            throw new UnreadableFileException(profile.name(), ProfileReader.NEEDS_BENCHMARKS);
        }
        List<CaseRecord> requested = requestedCases(profile, select(profile));
        checkRequiredNames();
        // Against the whole suite, since any one shard may be without a required device's cases by chance.
        Requirements.checkPlanned(request.required(), () -> requested.stream().flatMap(one -> resolve(one).stream()));

        // Sharded before devices are looked at, so that shards on unlike machines still cover every case.
        Map<CaseId, CaseRecord> cases = new LinkedHashMap<>();
        for (CaseRecord one : request.selection().shareOf(requested)) {
            resolve(one).forEach(concrete -> cases.putIfAbsent(concrete.id(), concrete));
        }
        return new RunRecord(
                RunRecord.FORMAT_VERSION,
                profile.name(),
                request.selection().shard(),
                request.required(),
                profile.gate(),
                Provenance.commit(),
                Provenance.now(),
                null,
                Provenance.environment(catalog.preflightsInUse()),
                List.copyOf(cases.values()));
    }

    /** The profile's benchmarks that the request's patterns leave. */
    private Set<BenchmarkListEntry> select(Profile profile) {
        Set<BenchmarkListEntry> inProfile = new LinkedHashSet<>();
        for (Profile.Entry entry : profile.entries()) {
            try {
                List<BenchmarkListEntry> matching = matching(entry.include(), catalog.all());
                Catalog.checkNames(entry.params().keySet(), Catalog.parameterNames(matching));
                inProfile.addAll(matching);
            } catch (BadInputException e) {
                throw new UnreadableFileException(profile.name(), String.valueOf(e.getMessage()));
            }
        }
        Set<BenchmarkListEntry> selected =
                new LinkedHashSet<>(request.selection().patterns().isEmpty() ? inProfile : Set.of());
        request.selection().patterns().forEach(regex -> selected.addAll(matching(Catalog.pattern(regex), inProfile)));
        return selected;
    }

    private List<BenchmarkListEntry> matching(Pattern pattern, Collection<BenchmarkListEntry> among) {
        List<BenchmarkListEntry> matching =
                catalog.matching(pattern).stream().filter(among::contains).toList();
        if (matching.isEmpty()) {
            throw Catalog.noMatch(pattern, among.stream().map(benchmark -> Catalog.id(benchmark, Map.of())));
        }
        return matching;
    }

    private List<CaseRecord> requestedCases(Profile profile, Set<BenchmarkListEntry> selected) {
        Map<String, List<String>> overrides = request.selection().overrides();
        Catalog.checkNames(overrides.keySet(), Catalog.parameterNames(selected));
        Map<CaseId, CaseRecord> cases = new LinkedHashMap<>();
        for (Profile.Entry entry : profile.entries()) {
            Map<String, List<String>> values = new LinkedHashMap<>(entry.params());
            values.putAll(overrides);
            for (BenchmarkListEntry benchmark : catalog.matching(entry.include())) {
                if (!selected.contains(benchmark)) {
                    continue;
                }
                ForkSettings settings = settings(benchmark, entry);
                Preflight preflight = catalog.preflight(benchmark);
                Set<String> chosen = Profile.chosen(profile.name(), entry, overrides.keySet());
                for (Map<String, String> params : Catalog.combinations(Catalog.defaults(benchmark), values)) {
                    CaseId id = Catalog.id(
                            benchmark,
                            Catalog.naming(
                                    benchmark, selected, () -> preflight.normalize(preflight.fit(params, chosen))));
                    cases.putIfAbsent(
                            id,
                            CaseRecord.pending(
                                    id, needsAllocation(profile, id) ? settings.withProfiler("gc") : settings));
                }
                Catalog.checkCount(cases.size());
            }
        }
        return List.copyOf(cases.values());
    }

    private List<CaseRecord> resolve(CaseRecord requested) {
        BenchmarkListEntry benchmark = catalog.find(requested.id());
        List<CaseRecord> cases = new ArrayList<>();
        for (Preflight.Candidate candidate : catalog.preflight(benchmark).resolve(requested.params())) {
            CaseRecord pending = CaseRecord.pending(Catalog.id(benchmark, candidate.params()), requested.settings());
            String reason = candidate.unavailable();
            cases.add(reason == null ? pending : pending.endedAs(CaseRecord.Status.UNAVAILABLE, Reasons.tidy(reason)));
        }
        return cases;
    }

    private static ForkSettings settings(BenchmarkListEntry benchmark, Profile.Entry entry) {
        ForkSettings settings = Catalog.annotatedSettings(benchmark);
        for (Profile.Settings given : entry.settings()) {
            settings = given.over(settings, benchmark.getMode() == Mode.SingleShotTime);
        }
        settings.profilers().forEach(Planner::checkProfiler);
        return settings;
    }

    private static boolean needsAllocation(Profile profile, CaseId id) {
        return profile.gate().stream()
                .anyMatch(rule -> rule.budgets().containsKey(GateRule.BYTES_PER_CALL) && rule.covers(id));
    }

    private static void checkProfiler(String profiler) {
        try {
            ProfilerFactory.getProfilerOrException(ForkLauncher.profilerConfig(profiler));
        } catch (ProfilerException e) {
            throw new BadInputException("The profiler '" + profiler + "' cannot be used: "
                    + Reasons.tidy(String.valueOf(e.getMessage())) + ". The flag -lprof lists those that can.");
        }
    }

    private void checkRequiredNames() {
        List<String> known = catalog.preflightsInUse().stream()
                .flatMap(preflight -> preflight.requirableNames().stream())
                .distinct()
                .toList();
        for (String name : request.required()) {
            if (!known.contains(Requirements.kind(name))) {
                throw new BadInputException(Values.unknown("engine or device to require", name, known));
            }
        }
    }
}
