package dev.tensormark.gate;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.Secrets;
import dev.tensormark.common.UnreadableFileException;
import dev.tensormark.gate.CaseMatcher.Match;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunRecord;
import dev.tensormark.result.Verdicts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** Compares results that were measured at different times. */
public final class StoredComparison {
    private static final String DRIFT =
            "These results were measured at different times, and a machine's drift between two"
                    + " runs can hide a change or keep it undecided. The ab command times both sides in alternation, which cancels it.";
    private static final String OTHER_RULES =
            "The new run has other thresholds or budgets than the base. The base's apply, and the new run's where they are stricter. --profile names the rules to use.";
    private static final int FORKS_OF_A_BASELINE = 4;

    private static final String MODEL = "model";

    private StoredComparison() {}

    /**
     * Each side is a run folder, a JMH file, or a folder of these: repeated runs, or the shards of one.
     *
     * @param rules null for those that the runs were made with, of which the stricter count
     */
    public static Verdicts of(Path basePath, Path newPath, double defaultThreshold, @Nullable List<GateRule> rules)
            throws IOException {
        return of(basePath, newPath, defaultThreshold, rules, Set.of());
    }

    /** The same, with a further verdict for each of these metrics that a case has. */
    public static Verdicts of(
            Path basePath,
            Path newPath,
            double defaultThreshold,
            @Nullable List<GateRule> rules,
            Set<ExtraMetric> judged)
            throws IOException {
        return of(basePath, newPath, Terms.of(defaultThreshold, judged), rules);
    }

    /** The same, with thresholds for single cases and acceptances. */
    public static Verdicts of(Path basePath, Path newPath, Terms terms, @Nullable List<GateRule> rules)
            throws IOException {
        List<Results> base = Results.readAll(basePath);
        List<Results> next = Results.readAll(newPath);
        Set<Path> newPlaces = new HashSet<>();
        for (Results results : next) {
            newPlaces.add(Path.of(results.source()).toRealPath());
        }
        // A folder of runs may hold the new one too, which must not vouch for itself.
        List<Results> others = new ArrayList<>();
        for (Results results : base) {
            if (!newPlaces.contains(Path.of(results.source()).toRealPath())) {
                others.add(results);
            }
        }
        List<Results> baselines = Results.inOrder(others.isEmpty() ? base : others);

        // A run folder has its secrets masked, so the other side's must be too. Two JMH files match by their true
        // values.
        boolean masked = Stream.concat(baselines.stream(), next.stream())
                .flatMap(Results::ids)
                .flatMap(id -> id.params().values().stream())
                .anyMatch(value -> value.contains(Secrets.MASK));
        Function<List<Results>, List<StoredCase>> casesOf = side -> StoredCase.allIn(
                !masked
                        ? side
                        : side.stream()
                                .map(one -> one.renamed(CaseId.masking(one.ids().toList())))
                                .toList());
        List<Match<StoredCase>> matches = match(casesOf.apply(baselines), casesOf.apply(next));
        if (matches.stream()
                .noneMatch(match -> match.base() != null && !match.base().runs().isEmpty() && match.next() != null)) {
            throw new UnreadableFileException(
                    basePath,
                    "has no measured case in common with " + newPath
                            + ". Compare results of the same benchmarks, modes, threads and parameters.");
        }
        List<StoredEvidence> suite = matches.stream()
                .map(match -> new StoredEvidence(match.base(), match.next()))
                .toList();
        List<GateRule> ofTheNew = storedRules(next);
        List<GateRule> ofTheBase = rulesOfTheBase(baselines);
        Judge judge = (rules == null ? terms.judge(ofTheBase, ofTheNew) : terms.judge(rules))
                .sharingRiskAmong(suite.stream()
                        .mapToInt(stored -> stored.verdictsAtRisk(terms.metrics()))
                        .sum());
        Policy policy = judge.policy();

        Set<String> warnings = new LinkedHashSet<>();
        List<SuiteReason> unchecked = new ArrayList<>();
        if (rules == null && !isTheSame(ofTheBase, ofTheNew, next)) {
            warnings.add(OTHER_RULES);
        }
        tooFewForks(baselines, matches).ifPresent(warnings::add);
        if (!others.isEmpty()) {
            warnings.add(DRIFT);
        } else if (policy.all().stream().allMatch(rule -> rule.ceilings().isEmpty())) {
            unchecked.add(SuiteReason.Plain.SAME_RESULTS);
        }
        Differences.inMachines(baselines, next).forEach(difference -> {
            if (Differences.isOfTheProcessor(difference)) {
                unchecked.add(difference);
            } else {
                warnings.add(difference.text());
            }
        });
        if (masked
                && matches.stream()
                        .flatMap(match -> match.either().id().params().values().stream())
                        .anyMatch(value -> value.matches(".*\\*{3}.* \\(2\\)"))) {
            unchecked.add(SuiteReason.Plain.MATCHED_BY_ORDER);
        }
        for (Results results : Stream.concat(baselines.stream(), next.stream()).toList()) {
            warnings.addAll(results.warnings());
            Optional.ofNullable(results.run())
                    .flatMap(RunRecord::busyWarning)
                    .ifPresent(busy -> warnings.add(results.source() + ": " + busy));
        }

        boolean baseIsWhole = hasEveryShard(baselines, next);
        // A base that was slowed down hides a regression.
        if (!others.isEmpty()
                && baselines.stream()
                        .allMatch(results -> results.run() != null
                                && results.run().busyWarning().isPresent())) {
            unchecked.add(SuiteReason.Plain.BASE_WAS_BUSY);
        }
        StoredScores.Noise noise = StoredEvidence.noiseOf(suite, judge.risk());
        List<Judge.Case> cases = matches.stream()
                .filter(match -> !isFoldedAway(match, matches) && !isRetired(match, baselines, warnings::add))
                .map(match -> new StoredEvidence(match.base(), match.next()))
                .flatMap(
                        stored -> stored
                                .gather(
                                        judge.criteria(stored.id(), Optional.empty()),
                                        noise,
                                        baseIsWhole,
                                        warnings::add)
                                .stream())
                .toList();
        List<CaseId> ids = Stream.concat(
                        cases.stream()
                                .flatMap(found -> found.evidence().findings().stream())
                                .map(Finding::id),
                        next.stream().flatMap(results -> results.planned().stream()))
                .toList();
        List<SuiteReason> idle = policy.idleRules(ids);
        idle.forEach(rule -> warnings.add(rule.text()));
        unchecked.addAll(unavailable(matches, next));
        boolean anyAdded =
                cases.stream().anyMatch(found -> found.evidence().main().verdict() == CaseVerdict.Verdict.ADDED);
        // Results that were passed over may hold a regression, or the base of a case that seems new.
        Stream.concat(passedOver(newPath, next), anyAdded ? passedOver(basePath, base) : Stream.empty())
                .forEach(unchecked::add);
        // A run has answered for its own rules, and may have been narrowed on purpose.
        if (rules != null) {
            policy.idleBudgets(ids).stream().filter(idle::contains).forEach(unchecked::add);
        }
        return judge.conclude(
                new Coverage("compare", basePath.toString(), newPath.toString(), List.copyOf(warnings), unchecked),
                cases,
                next,
                true);
    }

    /** Whether a later run of the same suite went on without it. Shards and modules share no case, and so retire none. */
    private static boolean isRetired(Match<StoredCase> match, List<Results> base, Consumer<String> warn) {
        if (match.next() != null) {
            return false;
        }
        CaseId id = match.either().id();
        List<Set<CaseId>> runs = base.stream().map(Results::planned).toList();
        int last = IntStream.range(0, runs.size())
                .filter(i -> runs.get(i).contains(id))
                .max()
                .orElse(runs.size());
        Optional<Results> later = IntStream.range(last + 1, runs.size())
                .filter(i -> !Collections.disjoint(runs.get(i), runs.get(last)))
                .mapToObj(base::get)
                .filter(run -> run.isKnownToFollow(base.get(last)))
                .findFirst();
        later.ifPresent(run -> warn.accept(
                id.shortName() + " is left out, since the baseline has lacked it from " + run.source() + " on."));
        return later.isPresent();
    }

    /** Where each side has one model file, they are two versions of one model whatever their names. */
    private static List<Match<StoredCase>> match(List<StoredCase> base, List<StoredCase> next) {
        boolean oneEach = Stream.of(base, next)
                .allMatch(side -> side.stream()
                                .map(one -> one.id().params().get(MODEL))
                                .filter(Objects::nonNull)
                                .distinct()
                                .count()
                        == 1);
        return CaseMatcher.match(base, next, one -> {
            Map<String, String> params = new TreeMap<>(one.id().params());
            params.computeIfPresent(MODEL, (name, file) -> oneEach ? "" : file);
            return new CaseId(one.id().benchmark(), one.id().mode(), one.id().threads(), params);
        });
    }

    /** A run that measured too little to judge against should say so first, and not case by case. */
    private static Optional<String> tooFewForks(List<Results> base, List<Match<StoredCase>> matches) {
        List<StoredCase> measured = matches.stream()
                .map(Match::base)
                .filter(Objects::nonNull)
                .filter(StoredComparison::isMeasured)
                .toList();
        long thin = measured.stream()
                .filter(one -> one.runs().size() == 1 && one.forkCosts().length < FORKS_OF_A_BASELINE)
                .count();
        RunRecord run = base.get(0).run();
        return run == null || thin == 0
                ? Optional.empty()
                : Optional.of(Verdicts.NO_BASELINE + ": with profile " + run.profile() + ", " + thin + " of its "
                        + measured.size()
                        + " cases have fewer than " + FORKS_OF_A_BASELINE
                        + " forks, so even a large slowdown can stay inconclusive. Measure both sides with "
                        + (List.of("smoke", "quick").contains(run.profile())
                                ? "--profile quick-baseline"
                                : "more \"forks\", as the profile quick-baseline has")
                        + ", or use ab.");
    }

    /** A run leaves out an {@code auto} that only repeats another of its cases, which is then judged in its place. */
    private static boolean isFoldedAway(Match<StoredCase> match, List<Match<StoredCase>> all) {
        StoredCase base = match.base();
        return base != null
                && match.next() == null
                && all.stream()
                        .filter(other -> other.next() != null)
                        .map(Match::base)
                        .anyMatch(other -> other != null && base.repeats(other));
    }

    private static boolean isMeasured(@Nullable StoredCase one) {
        return one != null && !one.runs().isEmpty();
    }

    /** The cases that the user asked for, and that neither side could measure. */
    private static List<SuiteReason> unavailable(List<Match<StoredCase>> matches, List<Results> next) {
        Set<CaseId> measured = matches.stream()
                .filter(match -> isMeasured(match.base()) || isMeasured(match.next()))
                .map(match -> match.either().id())
                .collect(Collectors.toSet());
        List<SuiteReason> found = new ArrayList<>();
        for (RunRecord run : runs(next)) {
            run.withStatus(CaseRecord.Status.UNAVAILABLE).stream()
                    .filter(one -> !measured.contains(one.id())
                            && SuiteReason.Unavailable.wasAskedFor(
                                    one.id(), run.hasABuiltInProfile(), run.given(), measured))
                    .forEach(one -> found.add(new SuiteReason.Unavailable(
                            run.labels().apply(one.id()), String.valueOf(one.reason()), false)));
        }
        return found;
    }

    /** Names the results in subfolders that were not read. Only a side with a warning can have any, so no other is searched. */
    private static Stream<SuiteReason> passedOver(Path path, List<Results> read) {
        return read.stream().allMatch(results -> results.warnings().isEmpty())
                ? Stream.empty()
                : Results.passedOver(path).stream().map(SuiteReason.ResultsNotRead::new);
    }

    /** Whether the base is a whole suite, or the same part of it as the new side. */
    private static boolean hasEveryShard(List<Results> base, List<Results> next) {
        Function<List<Results>, Set<String>> shardsOf = side -> side.stream()
                .map(results -> results.run() == null
                        ? "1/1"
                        : requireNonNullElse(results.run().shard(), "1/1"))
                .collect(Collectors.toSet());
        Set<String> shards = shardsOf.apply(base);
        return shards.containsAll(shardsOf.apply(next))
                || shards.stream()
                        .map(shard -> StringUtils.substringAfter(shard, '/'))
                        .anyMatch(count -> IntStream.rangeClosed(1, NumberUtils.toInt(count, 1))
                                .allMatch(index -> shards.contains(index + "/" + count)));
    }

    /** The rules of the latest baseline, if it is a run folder. A built-in profile's budgets belong to the release that ran it. */
    private static List<GateRule> rulesOfTheBase(List<Results> baselines) {
        return Optional.ofNullable(baselines.get(baselines.size() - 1).run())
                .map(run -> run.hasABuiltInProfile() ? thresholdsOf(run.gate()) : run.gate())
                .orElse(List.of());
    }

    private static boolean isTheSame(List<GateRule> ofTheBase, List<GateRule> ofTheNew, List<Results> next) {
        return ofTheBase.equals(ofTheNew)
                || (runs(next).stream().allMatch(RunRecord::hasABuiltInProfile)
                        && ofTheBase.equals(thresholdsOf(ofTheNew)));
    }

    private static List<GateRule> thresholdsOf(List<GateRule> rules) {
        return rules.stream()
                .filter(rule -> rule.threshold() != null)
                .map(rule -> new GateRule(rule.include(), rule.params(), rule.threshold(), Map.of()))
                .toList();
    }

    private static List<RunRecord> runs(List<Results> side) {
        return side.stream().map(Results::run).filter(Objects::nonNull).toList();
    }

    private static List<GateRule> storedRules(List<Results> side) {
        return runs(side).stream()
                .flatMap(run -> run.gate().stream())
                .distinct()
                .toList();
    }
}
