package dev.tensormark.gate.ab;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Interruption;
import dev.tensormark.gate.CaseReason;
import dev.tensormark.gate.CaseReason.BaseNotMeasured.Doubt;
import dev.tensormark.gate.Evidence;
import dev.tensormark.gate.ExtraMetric;
import dev.tensormark.gate.Finding;
import dev.tensormark.gate.Judge;
import dev.tensormark.gate.ab.Versions.Way;
import dev.tensormark.gate.explain.Inquiry;
import dev.tensormark.measure.turns.Declared;
import dev.tensormark.measure.turns.Hosts;
import dev.tensormark.measure.turns.SideFailure;
import dev.tensormark.measure.turns.TimeLimits;
import dev.tensormark.plan.Listed;
import dev.tensormark.project.Side;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Explanation;
import dev.tensormark.select.Selector;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Gathers the evidence on one case at a time, whether its benchmark is the same on both sides, edited, added or broken. */
final class CaseComparer implements AutoCloseable {
    private static final Pattern DOES_NOT_LINK = Pattern.compile(
            "NoSuch(Method|Field)|NoClassDefFound|ClassNotFound|(IncompatibleClassChange|AbstractMethod|IllegalAccess|Instantiation|Verify)Error");

    private final Versions versions;
    private final Interruption interruption;

    final List<List<Listed>> lists;
    final SideChanges changes;
    private final Function<CaseId, Declared> declared;
    /** The sides behind each finding, so that {@code --explain} profiles the same ones. */
    private final Map<CaseId, Way> ways = new HashMap<>();

    /** Starts both sides. */
    CaseComparer(
            BiFunction<Side, Side, PairedSides> pairing,
            Side base,
            Side next,
            Selector.Means tracing,
            Interruption interruption)
            throws IOException {
        this.interruption = interruption;
        versions = new Versions(base, next, pairing);
        try {
            List<Function<CaseId, Declared>> both = versions.asTheyAre()
                    .hosts
                    .attempt(OptionalLong.empty(), (ofBase, ofNew) -> List.of(ofBase::declared, ofNew::declared));
            declared = both.get(1);
            lists = versions.asTheyAre().hosts.lists();
            changes = new SideChanges(base, next, both, tracing, interruption);
        } catch (SideFailure failure) {
            throw new BadInputException(failure.reason() + " Check that the jar holds JMH and runs on that JVM.");
        } catch (IOException | RuntimeException e) {
            versions.close();
            throw e;
        }
    }

    /** The most verdicts that the case can get. A group has one for each member as well. */
    int verdictsOf(PlannedCase planned, Judge judge) throws IOException {
        if (planned.next() == null || (planned.base() == null && !changes.inOtherCode(planned))) {
            return 0;
        }
        int members = declared.apply(planned.next()).members();
        return ((members > 1 ? 1 + members : 1)
                        + judge.criteria(planned.id(), Optional.empty())
                                .metrics()
                                .size())
                * (isMeasuredTwice(planned) ? 2 : 1);
    }

    /** Whether both the benchmark and other code changed. The edit could hide a slowdown, so one version also runs on both sides. */
    boolean isMeasuredTwice(PlannedCase planned) throws IOException {
        return planned.isOnBothSides() && changes.edit(planned).isPresent() && changes.inOtherCode(planned);
    }

    boolean wasInterrupted() {
        return versions.asTheyAre().hosts.areRunning() ? interruption.isRequested() : interruption.wasTheCause();
    }

    /** About how long one measurement of the case takes, if each of its forks spends so long on set-up. */
    Duration expected(PlannedCase planned, TimeLimits limits, Duration setUp) {
        CaseId id = planned.next();
        return id == null
                ? Duration.ZERO
                : limits.expected(
                        declared.apply(id).under(planned.entry().settings()),
                        id.mode().equals("ss"),
                        setUp);
    }

    /** Empty if the deadline passed before the case was settled. */
    Optional<Evidence> compare(CaseTask task) throws IOException {
        try {
            if (task.planned().next() == null) {
                return Optional.of(task.blank(CaseReason.Plain.ONLY_IN_THE_BASE));
            }
            return Optional.of(
                    task.planned().base() == null
                            ? withoutBase(task, CaseReason.Plain.ONLY_ON_THE_NEW_SIDE)
                            : onBothSides(task));
        } catch (SideFailure failure) {
            return failure.isOutOfTime()
                    ? Optional.empty()
                    : Optional.of(task.blank(
                            failure.isOfTheBase()
                                    ? notMeasured(Doubt.CUT_OFF, failure)
                                    : new CaseReason.NewSideFailed(failure.reason())));
        }
    }

    /** The new side's failure when it runs the case alone, if it fails. */
    Optional<String> failure(CaseTask task) throws IOException {
        try {
            versions.asTheyAre().runAlone(task, false);
            return Optional.empty();
        } catch (SideFailure failure) {
            return Optional.of(failure.reason());
        }
    }

    private Evidence onBothSides(CaseTask whole) throws SideFailure, IOException {
        PlannedCase planned = whole.planned();
        CaseTask task = isMeasuredTwice(planned) ? whole.halved() : whole;
        Evidence evidence;
        try {
            evidence = measure(task, Way.AS_THEY_ARE);
        } catch (SideFailure failure) {
            if (!failure.isOfTheBase() || failure.isOutOfTime() || interruption.wasTheCause()) {
                throw failure;
            }
            if (failure.kind != SideFailure.Kind.BROKE) {
                versions.asTheyAre().runAlone(task, false);
                return task.blank(notMeasured(Doubt.CUT_OFF, failure));
            }
            Optional<Evidence> mended = withOtherFiles(task, failure);
            if (mended.isEmpty()) {
                return withoutBase(whole, whyTheBaseFails(task, failure));
            }
            evidence = mended.get();
        }
        Optional<String> edit = changes.edit(planned);
        if (edit.isEmpty()) {
            return evidence;
        }
        return isMeasuredTwice(planned)
                ? againstOneVersion(
                        task,
                        evidence,
                        "The benchmark was edited (" + edit.get() + "), and other code or files changed too. ")
                : evidence.noting(
                        "Only the benchmark itself changed (" + edit.get() + "). Each side ran its own version.");
    }

    /** Tries a failed base again with other files, in case a missing or an untracked file made it fail. */
    private Optional<Evidence> withOtherFiles(CaseTask task, SideFailure failure) throws SideFailure, IOException {
        Optional<Evidence> lent =
                versions.changesTheBase(Way.WITH_NEW_FILES) ? ifItRuns(task, Way.WITH_NEW_FILES) : Optional.empty();
        if (lent.isPresent()) {
            return lent.map(found -> found.noting(
                    "The base ran with the files that only the new side has. Without them: " + failure.reason()));
        }
        return (versions.changesTheBase(Way.WITHOUT_USERS_FILES)
                        ? ifItRuns(task, Way.WITHOUT_USERS_FILES)
                        : Optional.<Evidence>empty())
                // The case may be meant to read those files, so it cannot be cleared without them.
                .filter(Evidence::showsARegression)
                .map(found -> found.noting(
                        "Both sides ran without the files that git ignores. With them: " + failure.reason()));
    }

    /** A case counts as repaired only if the base also fails without our JVM options and the user's. */
    private CaseReason whyTheBaseFails(CaseTask task, SideFailure failure) throws SideFailure, IOException {
        for (Map.Entry<Way, Doubt> trial : List.of(
                Map.entry(Way.AS_THEY_ARE, Doubt.WORKS_ALONE),
                Map.entry(Way.WITHOUT_BASE_OPTIONS, Doubt.WORKS_WITHOUT_OPTIONS),
                Map.entry(Way.WITHOUT_USERS_FILES, Doubt.WORKS_WITHOUT_USERS_FILES))) {
            try {
                if (trial.getKey() == Way.AS_THEY_ARE || versions.changesTheBase(trial.getKey())) {
                    versions.get(trial.getKey()).runAlone(task, true);
                    return notMeasured(trial.getValue(), failure);
                }
            } catch (SideFailure again) {
                if (again.isOutOfTime()) {
                    throw again;
                }
                if (again.kind != SideFailure.Kind.BROKE) {
                    return notMeasured(Doubt.CUT_OFF, again);
                }
            }
        }
        if (!versions.asTheyAre().hosts.base.absentFiles().isEmpty()) {
            return notMeasured(Doubt.CHECKOUT_NOT_WHOLE, failure);
        }
        return changes.canBeRepaired(task.planned())
                ? new CaseReason.Repaired(failure.reason())
                : notMeasured(Doubt.NO_CHANGE_EXPLAINS_IT, failure);
    }

    private CaseReason notMeasured(Doubt doubt, SideFailure failure) {
        return new CaseReason.BaseNotMeasured(
                doubt, failure.reason(), versions.asTheyAre().hosts.base.absentFiles());
    }

    /** Runs one version of an edited benchmark on both sides. The base's is tried first, since the edit may have dropped the slow input. */
    private Evidence againstOneVersion(CaseTask task, Evidence asTheyAre, String edited)
            throws SideFailure, IOException {
        Map<CaseId, Way> before = Map.copyOf(ways);
        for (Way way : List.of(Way.BASE_BENCHMARK_ON_BOTH, Way.NEW_BENCHMARK_ON_BOTH)) {
            Optional<Evidence> found;
            try {
                found = ifItRuns(task, way);
            } catch (SideFailure failure) {
                if (asTheyAre.showsARegression()) {
                    return asTheyAre.noting(edited + "This is with each side's own version.");
                }
                if (failure.kind != SideFailure.Kind.BROKE || way != Way.BASE_BENCHMARK_ON_BOTH) {
                    throw failure;
                }
                return task.blank(new CaseReason.OldBenchmarkFails(failure.reason()))
                        .noting(edited + "With each side's own version, it is " + brief(asTheyAre.main()) + ".");
            }
            if (found.isPresent()) {
                String version = "with the " + (way == Way.BASE_BENCHMARK_ON_BOTH ? "base's" : "new")
                        + " version of it on both sides";
                Map<CaseId, Finding> worst = new LinkedHashMap<>();
                asTheyAre.findings().forEach(own -> worst.put(own.id(), own));
                for (Finding same : found.get().findings()) {
                    worst.merge(same.id(), same, (own, unused) -> {
                        if (isWorse(same, own)) {
                            return same.noting(List.of(edited + "This is " + version + ". With each side's own, it is "
                                    + brief(own) + "."));
                        }
                        ways.put(own.id(), before.getOrDefault(own.id(), Way.AS_THEY_ARE));
                        return own.noting(List.of(edited + "This is with each side's own version. It is " + brief(same)
                                + " " + version + "."));
                    });
                }
                return (isWorse(found.get().main(), asTheyAre.main()) ? found.get() : asTheyAre)
                        .with(List.copyOf(worst.values()));
            }
        }
        return asTheyAre
                .with(asTheyAre.findings().stream()
                        .map(own -> own.verdict() == Verdict.UNCHANGED || own.verdict() == Verdict.IMPROVED
                                ? own.because(CaseReason.Plain.BENCHMARK_REWRITTEN)
                                : own)
                        .toList())
                .noting(edited + "Each side ran its own version.");
    }

    /** For a case that the base lacks or fails on. */
    private Evidence withoutBase(CaseTask task, CaseReason why) throws SideFailure, IOException {
        boolean worthComparing = changes.inOtherCode(task.planned());
        Optional<Evidence> compared = worthComparing ? ifItRuns(task, Way.NEW_BENCHMARK_ON_BOTH) : Optional.empty();
        if (compared.isPresent()) {
            return compared.get().noting(List.of(why.text(), "The new benchmark ran on both sides' code."));
        }
        versions.asTheyAre().runAlone(task, false);
        Hosts hosts = versions.asTheyAre().hosts;
        String alone = hosts.base.equals(hosts.next)
                ? "Its module has no benchmarks in the base"
                : "Nothing else that it runs changed";
        return task.blank(why)
                .noting((worthComparing ? "It does not run on the base's code" : alone)
                        + ", so it ran once, and works.");
    }

    /** Empty if one side cannot run the other's benchmark. New code that hangs or throws under the old benchmark still fails the case. */
    private Optional<Evidence> ifItRuns(CaseTask task, Way way) throws SideFailure, IOException {
        try {
            return Optional.of(measure(task, way));
        } catch (SideFailure failure) {
            boolean excused = way == Way.BASE_BENCHMARK_ON_BOTH
                    ? !failure.isOfTheBase()
                            && DOES_NOT_LINK.matcher(failure.reason()).find()
                    : way == Way.WITHOUT_USERS_FILES || failure.isOfTheBase();
            if (!excused || failure.isOutOfTime() || interruption.wasTheCause()) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    private Evidence measure(CaseTask task, Way way) throws SideFailure, IOException {
        Evidence evidence = versions.get(way).measure(task.with(way.applyTo(task.planned())));
        evidence.findings().forEach(finding -> ways.put(finding.id(), way));
        return evidence;
    }

    private static boolean isWorse(Finding first, Finding second) {
        List<Verdict> order =
                List.of(Verdict.IMPROVED, Verdict.UNCHANGED, Verdict.INCONCLUSIVE, Verdict.MISSING, Verdict.REGRESSED);
        // One with no figure is a suspect, and so worse than any that has one.
        return Comparator.comparing((Finding finding) -> order.indexOf(finding.verdict()))
                        .thenComparing(
                                finding -> requireNonNullElse(finding.estimate().ratio(), Double.MAX_VALUE))
                        .compare(first, second)
                >= 0;
    }

    private static String brief(Finding finding) {
        Double ratio = finding.estimate().ratio();
        return finding.verdict() + (ratio == null ? "" : String.format(Locale.ROOT, " (%+.1f%%)", 100 * (ratio - 1)));
    }

    /** Adds the causes of a regression in time and of one in allocation. A group is profiled once. */
    Evidence explain(CaseTask task, Evidence evidence, Runnable beforeProfiling) throws IOException {
        List<Finding> findings = new ArrayList<>();
        Map<CaseId, Explanation> causes = new HashMap<>();
        boolean timeIsExplained = false;
        for (Finding finding : evidence.findings()) {
            boolean allocation =
                    finding.id().equals(ExtraMetric.ALLOCATION.of(task.planned().id()));
            if (finding.verdict() != Verdict.REGRESSED || interruption.isRequested()) {
                findings.add(finding);
            } else if (allocation || (!finding.pairs().isEmpty() && !timeIsExplained)) {
                timeIsExplained |= !allocation;
                beforeProfiling.run();
                Way way = requireNonNull(ways.get(finding.id()));
                Inquiry.Answer answer = Profiling.of(
                        finding,
                        allocation,
                        task.with(way.applyTo(task.planned())),
                        versions.get(way),
                        evidence.main().pairs());
                findings.add(finding.noting(answer.notes()));
                causes.put(finding.id(), answer.explanation());
            } else {
                findings.add(
                        finding.noting(
                                List.of(
                                        "It was not profiled: --explain covers a benchmark's or a whole group's mean time, and allocation.")));
            }
        }
        return new Evidence(findings, evidence.secondary(), causes, evidence.addedJvmOptions());
    }

    /** Ends the sides' JVMs and deletes their copies of the files. The next case starts them again. */
    void rest() {
        versions.rest();
    }

    @Override
    public void close() {
        versions.close();
        changes.close();
    }
}
