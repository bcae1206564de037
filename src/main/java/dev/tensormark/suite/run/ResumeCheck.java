package dev.tensormark.suite.run;

import static java.util.stream.Collectors.joining;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Secrets;
import dev.tensormark.common.facts.Availability;
import dev.tensormark.common.facts.Preflight;
import dev.tensormark.plan.Catalog;
import dev.tensormark.plan.Profile;
import dev.tensormark.plan.ProfileReader;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.Environment;
import dev.tensormark.result.RunFolder;
import dev.tensormark.result.RunRecord;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether a stored run may go on. Forks of two builds, machines or models must never be pooled. */
public final class ResumeCheck {
    private static final Map<String, Function<Environment, Object>> MUST_MATCH = new TreeMap<>(Map.of(
            "the CPU", Environment::cpu,
            "the number of cores", Environment::cores,
            "the operating system", Environment::os,
            "the JVM", Environment::jvm,
            "the jar or its JVM options", Environment::fingerprint));

    private ResumeCheck() {}

    /**
     * The stored run, ready to go on.
     *
     * @param request what the user asks for now, which must be what the run began with; null to take that as read
     */
    public static RunRecord accept(RunFolder folder, @Nullable RunOrder request) {
        RunRecord stored = folder.readRecord();
        Environment now;
        RunRecord plan = request == null ? null : RunPlan.of(request);
        if (plan == null) {
            if (stored.cases().stream()
                    .flatMap(current -> current.params().values().stream())
                    .anyMatch(value -> value.contains(Secrets.MASK))) {
                throw refusal(
                        folder,
                        "has a secret parameter, which is not stored. Give its whole command again with --resume");
            }
            now = environmentFor(stored.cases());
        } else {
            if (!outline(plan).equals(outline(stored))
                    || !plan.required().equals(stored.required())
                    || !plan.masked().gate().equals(stored.gate())) {
                throw refusal(folder, "was started with other cases or settings. Give --resume alone to finish it");
            }
            now = plan.environment();
        }
        Environment before = stored.environment();
        Stream<String> machine = MUST_MATCH.entrySet().stream()
                .filter(part ->
                        !part.getValue().apply(now).equals(part.getValue().apply(before)))
                .map(Map.Entry::getKey);
        String changes = Stream.of(
                        machine,
                        changedKeys(before.libraries(), now.libraries()),
                        changedKeys(before.files(), now.files()))
                .flatMap(Function.identity())
                .collect(joining(", "));
        if (!changes.isEmpty()) {
            throw refusal(folder, "cannot go on, since this has changed: " + changes + ". Put it back");
        }
        RunRecord reopened = stored.withCases(stored.cases().stream()
                .map(current -> current.status() == CaseRecord.Status.FAILED ? current.reopened() : current)
                .toList());
        if (reopened.finished() != null) {
            return stored;
        }
        SavedForks saved = new SavedForks(folder);
        RunRecord masked = withoutLostForks(reopened, saved);
        RunRecord run = plan == null
                ? withSecrets(masked, folder)
                : masked.withCases(IntStream.range(0, masked.cases().size())
                        .mapToObj(i -> masked.cases()
                                .get(i)
                                .withParams(plan.cases().get(i).params())
                                .withJvmArgs(plan.cases().get(i).settings().jvmArgs()))
                        .toList());
        for (int i = 0; i < run.cases().size(); i++) {
            CaseRecord current = run.cases().get(i);
            if (current.status() == CaseRecord.Status.PENDING
                    && !current.equals(masked.cases().get(i))
                    && !saved.hadItsSecrets(run, i)) {
                throw otherOptions(run, folder);
            }
        }
        return run;
    }

    private static BadInputException otherOptions(RunRecord run, RunFolder folder) {
        return refusal(folder, "had other JVM options or secrets than " + run.profile() + " has now. Put them back");
    }

    /** What {@code run.json} holds masked comes from the profile again. */
    private static RunRecord withSecrets(RunRecord run, RunFolder folder) {
        return run.withCases(run.cases().stream()
                .map(current -> {
                    List<String> stored = current.settings().jvmArgs();
                    if (stored.stream().noneMatch(option -> option.contains(Secrets.MASK))) {
                        return current;
                    }
                    return current.withJvmArgs(ProfileReader.read(run.profile()).entries().stream()
                            .filter(entry ->
                                    entry.include().matcher(current.benchmark()).find())
                            .map(Profile.Entry::jvmArgs)
                            .filter(options -> Secrets.inOptions(options).equals(stored))
                            .findFirst()
                            .orElseThrow(() -> otherOptions(run, folder)));
                })
                .toList());
    }

    /** A shard's run may have recorded more than its own cases need, so only what they need now is compared. */
    private static Stream<String> changedKeys(Map<String, String> before, Map<String, String> now) {
        return now.keySet().stream().filter(key -> !Objects.equals(now.get(key), before.get(key)));
    }

    private static Environment environmentFor(List<CaseRecord> cases) {
        Catalog catalog = new Catalog();
        for (CaseRecord current : cases) {
            Preflight preflight = catalog.preflight(catalog.find(current.id()).getUserClassQName());
            for (Availability.Candidate candidate :
                    Availability.of(preflight).resolve(preflight.normalize(current.params()))) {
                if (candidate.unavailable() != null && current.status() == CaseRecord.Status.PENDING) {
                    throw new BadInputException(
                            "The run cannot go on, since a case has become unavailable: " + candidate.unavailable());
                }
            }
        }
        return Provenance.environment(catalog.preflightsInUse());
    }

    private static List<CaseRecord> outline(RunRecord run) {
        return run.masked().cases().stream()
                .map(current -> CaseRecord.pending(
                        current.id(),
                        current.settings().samples() == 0
                                ? current.settings()
                                : current.settings().withIterationMillis(0)))
                .toList();
    }

    private static RunRecord withoutLostForks(RunRecord stored, SavedForks saved) {
        RunRecord run = stored;
        for (int i = 0; i < stored.cases().size(); i++) {
            CaseRecord current = stored.cases().get(i);
            if (current.reason() == null && !saved.areIntact(i, current)) {
                run = run.withCase(i, afresh(current));
            }
        }
        return run;
    }

    private static CaseRecord afresh(CaseRecord current) {
        CaseRecord.Rival rival = current.rival();
        return CaseRecord.pending(current.id(), current.settings())
                .withRival(rival == null ? null : new CaseRecord.Rival(rival.group(), List.of()));
    }

    private static BadInputException refusal(RunFolder folder, String problem) {
        return new BadInputException(
                "The run in " + folder.path() + " " + problem + ", or start a new run without --resume.");
    }
}
