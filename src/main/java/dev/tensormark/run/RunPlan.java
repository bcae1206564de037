package dev.tensormark.run;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.build.ThisBuild;
import dev.tensormark.fork.ForkLauncher;
import dev.tensormark.fork.Reasons;
import dev.tensormark.plan.Catalog;
import dev.tensormark.plan.Planner;
import dev.tensormark.plan.Profile;
import dev.tensormark.plan.ProfileReader;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.ForkSettings;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.RunRecord;
import dev.tensormark.result.UnreadableFileException;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apiguardian.api.API;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.profile.ProfilerFactory;

/** Turns a request into a run whose cases are all pending or unavailable. Refuses bad input before any fork starts. */
@API(status = INTERNAL)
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
                .flatMap(one -> settings(one).profilers().stream())
                .distinct()
                .forEach(RunPlan::checkProfiler);
        checkRequiredNames();
        // Against the whole suite, since any one shard may be without a required device's cases by chance.
        Requirements.checkPlanned(request.required(), () -> requested.stream().flatMap(one -> resolve(one).stream()));

        // Sharded before devices are looked at, so that shards on unlike machines still cover every case.
        Map<CaseId, CaseRecord> cases = new LinkedHashMap<>();
        for (Planner.Case one : request.selection().shareOf(requested)) {
            resolve(one).forEach(concrete -> cases.putIfAbsent(concrete.id(), concrete));
        }
        return new RunRecord(
                RunRecord.FORMAT_VERSION,
                profile.name(),
                request.selection().shard(),
                request.required(),
                profile.gate(),
                ThisBuild.commit(),
                Provenance.now(),
                null,
                Provenance.environment(catalog.preflightsInUse()),
                List.copyOf(cases.values()));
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

    private ForkSettings settings(Planner.Case one) {
        ForkSettings settings = catalog.annotatedSettings(one.id());
        for (Profile.Settings given : one.entry().settings()) {
            settings = given.over(settings, one.id().mode().equals(Mode.SingleShotTime.shortLabel()));
        }
        return needsAllocation(one.id()) ? settings.withProfiler("gc") : settings;
    }

    private boolean needsAllocation(CaseId id) {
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
