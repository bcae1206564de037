package dev.tensormark.gate;

import dev.tensormark.common.Secrets;
import dev.tensormark.common.UnreadableFileException;
import dev.tensormark.gate.CaseMatcher.Match;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Estimate;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Metric;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunRecord;
import dev.tensormark.result.Unchecked;
import dev.tensormark.result.Verdicts;
import dev.tensormark.stats.Risk;
import dev.tensormark.stats.Spreads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Compares results that were measured at different times. */
public final class StoredComparison {
    private static final String DRIFT =
            "These results were measured at different times, and a machine's drift between two"
                    + " runs can hide a change or keep it undecided. The ab command measures both sides in lockstep, which cancels it.";
    private static final int FORKS_OF_A_BASELINE = 4;

    private static final String MODEL = "model";

    private final Policy policy;
    private final Set<Aspect> judged;
    private final Risk risk;
    private final Spreads spreads;
    private final Set<String> warnings = new LinkedHashSet<>();
    private final List<String> uncheckableBudgets = new ArrayList<>();
    private final Map<CaseId, String> brokenOverheads = new HashMap<>();

    private StoredComparison(Policy policy, Set<Aspect> judged, Risk risk, Spreads spreads) {
        this.spreads = spreads;
        this.judged = judged;
        this.policy = policy;
        this.risk = risk;
    }

    /**
     * Each side is a run folder, a JMH file, or a folder of these: repeated runs, or the shards of one.
     *
     * @param rules null for those that the new run was made with
     */
    public static Verdicts of(Path basePath, Path newPath, double defaultThreshold, @Nullable List<GateRule> rules)
            throws IOException {
        return of(basePath, newPath, defaultThreshold, rules, Set.of());
    }

    /** The same, with a further verdict for each of these aspects that a case has. */
    public static Verdicts of(
            Path basePath, Path newPath, double defaultThreshold, @Nullable List<GateRule> rules, Set<Aspect> judged)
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
        int compared = matches.stream()
                .mapToInt(match -> verdictsAtRisk(match, judged))
                .sum();
        StoredComparison comparison = new StoredComparison(
                new Policy(defaultThreshold, rules == null ? storedRules(next) : rules),
                judged,
                Risk.ofOneCaseIn(compared),
                Spreads.of(matches.stream().flatMap(StoredComparison::forksOf).toList()));
        tooFewForks(baselines, matches).ifPresent(comparison.warnings::add);
        List<String> unchecked = new ArrayList<>();
        if (!others.isEmpty()) {
            comparison.warnings.add(DRIFT);
        } else if (comparison.policy.rules().stream()
                .allMatch(rule -> rule.ceilings().isEmpty())) {
            unchecked.add("Both sides are the same results, so this shows nothing.");
        }
        // A faster processor hides a regression.
        Differences.inMachines(baselines, next)
                .forEach(difference -> (difference.matches("The sides differ in (CPU|number of cores):.*")
                                ? unchecked
                                : comparison.warnings)
                        .add(difference));
        if (masked
                && matches.stream()
                        .flatMap(match -> match.either().id().params().values().stream())
                        .anyMatch(value -> value.matches(".*\\*{3}.* \\(2\\)"))) {
            unchecked.add(
                    "Some cases differ only in a secret, which is not stored, so they were matched by their order.");
        }
        if (next.stream().allMatch(results -> results.run() == null)) {
            comparison.policy.rules().stream()
                    .filter(rule -> rule.budgets().containsKey(GateRule.OVERHEAD)
                            && next.stream().flatMap(Results::ids).anyMatch(rule::covers))
                    .forEach(rule -> unchecked.add("The overhead budget for '" + rule.include()
                            + "' was not checked: that takes a run folder with rivals."));
        }
        for (Results results : Stream.concat(baselines.stream(), next.stream()).toList()) {
            comparison.warnings.addAll(results.warnings());
            Optional.ofNullable(results.run())
                    .flatMap(RunRecord::busyWarning)
                    .ifPresent(busy -> comparison.warnings.add(results.source() + ": " + busy));
        }
        next.stream().map(Results::run).filter(Objects::nonNull).forEach(run -> {
            unchecked.addAll(Budgets.notReached(comparison.policy.rules(), run));
            comparison.brokenOverheads.putAll(Budgets.brokenOverheads(comparison.policy.rules(), run));
        });
        List<CaseVerdict> cases = matches.stream()
                .filter(match -> !isFoldedAway(match, matches) && !comparison.isRetired(match, baselines))
                .flatMap(match -> comparison.judge(match).stream().flatMap(mean -> comparison.withAspects(mean, match)))
                .toList();
        unchecked.addAll(Aspect.unused(judged, cases));
        List<CaseId> ids = Stream.concat(
                        cases.stream().map(CaseVerdict::id), next.stream().flatMap(one -> one.planned().stream()))
                .toList();
        // A run has answered for its own rules, and may have been narrowed on purpose.
        unchecked.addAll(
                rules == null
                        ? List.of()
                        : comparison.policy.idleBudgets(ids).stream()
                                .filter(comparison.policy.idleRules(ids)::contains)
                                .toList());
        comparison.warnings.addAll(comparison.policy.idleRules(ids));
        comparison.warnings.removeAll(unchecked);
        return new Verdicts(
                Verdicts.FORMAT_VERSION,
                "compare",
                basePath.toString(),
                newPath.toString(),
                null,
                List.copyOf(comparison.warnings),
                cases,
                List.of(),
                new Unchecked(comparison.uncheckableBudgets, unchecked));
    }

    private Optional<CaseVerdict> judge(Match<StoredCase> match) {
        StoredCase base = match.base();
        StoredCase next = match.next();
        // A text table's id is the poorer one.
        CaseId id = base != null && match.either().id().threads() == CaseId.UNKNOWN_THREADS
                ? base.id()
                : match.either().id();
        if (next != null && next.failure() != null) {
            return Optional.of(withoutRatio(id, Verdict.MISSING, next.failure()));
        }
        if (next == null || next.runs().isEmpty()) {
            String why = next == null || next.unavailable() == null
                    ? "The new results lack it. JMH leaves out a benchmark that fails."
                    : next.unavailable();
            return isMeasured(base) ? Optional.of(withoutRatio(id, Verdict.MISSING, why)) : Optional.empty();
        }
        CaseVerdict verdict = base == null || base.runs().isEmpty() ? withoutBase(id, base) : compare(id, base, next);
        List<String> broken = new ArrayList<>(
                Stream.ofNullable(brokenOverheads.get(next.id())).toList());
        next.runs().stream()
                .flatMap(run -> Budgets.problems(policy.rules(), run.named(id), next.facts()).stream())
                .distinct()
                .forEach(problem -> (problem.broken() ? broken : uncheckableBudgets)
                        .add((problem.broken() ? "" : id.shortName() + ": ") + problem.sentence()));
        return Optional.of(verdict.withBrokenBudgets(broken));
    }

    private CaseVerdict compare(CaseId id, StoredCase base, StoredCase next) {
        Differences.inConditions(base, next).forEach(warnings::add);
        Map<String, CaseVerdict.Secondary> secondary = new TreeMap<>();
        next.last().secondary().forEach((name, now) -> {
            Metric before = base.last().secondary().get(name);
            if (before != null && before.unit().equals(now.unit())) {
                secondary.put(name, new CaseVerdict.Secondary(before.score(), now.score(), now.unit()));
            }
        });
        return new StoredJudge(id, base, next, policy.thresholdFor(id), risk, spreads, StoredJudge.DRIFT)
                .judge()
                .withSecondary(secondary)
                .withNotes(CaseMatcher.differences(base.id(), next.id()))
                .withNotes(Differences.inFacts(base.facts(), next.facts()));
    }

    /** A case that failed in the base is repaired. One that the base never got to is guarded by nothing. */
    private CaseVerdict withoutBase(CaseId id, @Nullable StoredCase base) {
        if (base == null || !StoredCase.UNFINISHED.equals(base.failure())) {
            return withoutRatio(
                    id,
                    Verdict.ADDED,
                    "The base has no result for it."
                            + (base == null ? "" : " " + ObjectUtils.firstNonNull(base.failure(), base.unavailable())));
        }
        warnings.add(
                "Some cases are unfinished in the base, so nothing guards them. Finish that run with run --resume.");
        return withoutRatio(id, Verdict.INCONCLUSIVE, "The base has no result for it. " + base.failure());
    }

    /** Whether a later run of the same suite went on without it. Shards and modules share no case, and so retire none. */
    private boolean isRetired(Match<StoredCase> match, List<Results> base) {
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
        later.ifPresent(run -> warnings.add(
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

    private static Stream<Spreads.Forks> forksOf(Match<StoredCase> match) {
        return match.base() == null || match.next() == null
                ? Stream.empty()
                : Stream.of(
                        new Spreads.Forks(match.base().forkCosts(), match.next().forkCosts()));
    }

    private static int verdictsAtRisk(Match<StoredCase> match, Set<Aspect> judged) {
        StoredCase base = match.base();
        StoredCase next = match.next();
        if (base == null || next == null || !isMeasured(base) || !isMeasured(next)) {
            return 0;
        }
        return (StoredJudge.canJudge(base, next) ? 1 : 0)
                + (int) judged.stream()
                        .flatMap(aspect -> StoredAspect.of(aspect, base, next).stream())
                        .filter(StoredAspect::canBeJudged)
                        .count();
    }

    /** The case's own verdict, with a note on each large change that is not judged, and then the verdicts of those that are. */
    private Stream<CaseVerdict> withAspects(CaseVerdict mean, Match<StoredCase> match) {
        StoredCase base = match.base();
        StoredCase next = match.next();
        if (base == null || next == null || !isMeasured(base) || !isMeasured(next)) {
            return Stream.of(mean);
        }
        List<StoredAspect> present = Stream.of(Aspect.values())
                .flatMap(aspect -> StoredAspect.of(aspect, base, next).stream())
                .toList();
        return Stream.concat(
                Stream.of(mean.withNotes(present.stream()
                        .filter(one -> !judged.contains(one.aspect()))
                        .flatMap(one -> one.remark().stream())
                        .toList())),
                judged.stream().sorted().flatMap(aspect -> verdictOf(aspect, mean, base, next).stream()));
    }

    private Optional<CaseVerdict> verdictOf(Aspect aspect, CaseVerdict mean, StoredCase base, StoredCase next) {
        CaseId id = aspect.of(mean.id());
        return StoredAspect.of(aspect, base, next)
                .map(one -> one.judge(mean.id(), policy.thresholdFor(id, mean.threshold()), risk))
                .or(() -> StoredAspect.whyMissing(aspect, base, next)
                        .map(why -> withoutRatio(id, Verdict.INCONCLUSIVE, why)));
    }

    private CaseVerdict withoutRatio(CaseId id, Verdict verdict, String why) {
        return CaseVerdict.of(id, verdict, Estimate.NONE, policy.thresholdFor(id), List.of(why));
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

    private static List<GateRule> storedRules(List<Results> side) {
        return side.stream()
                .map(Results::run)
                .filter(Objects::nonNull)
                .flatMap(run -> run.gate().stream())
                .distinct()
                .toList();
    }
}
