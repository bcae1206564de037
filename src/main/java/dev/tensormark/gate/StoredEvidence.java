package dev.tensormark.gate;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Reasons;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Metric;
import dev.tensormark.stats.Drift;
import dev.tensormark.stats.Interval;
import dev.tensormark.stats.Risk;
import dev.tensormark.stats.Spreads;
import dev.tensormark.stats.StoredCosts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers what two sides' stored results say about one case. Either side may lack it. */
record StoredEvidence(@Nullable StoredCase base, @Nullable StoredCase next) {

    CaseId id() {
        CaseId latest = requireNonNull(next == null ? base : next).id();
        // A text table's id is the poorer one.
        return base != null && latest.threads() == CaseId.UNKNOWN_THREADS ? base.id() : latest;
    }

    /** How many of the case's verdicts could be a false alarm. A figure with no estimate of its noise cannot. */
    int verdictsAtRisk(Set<ExtraMetric> judged) {
        if (base == null || next == null || base.runs().isEmpty() || next.runs().isEmpty()) {
            return 0;
        }
        return (StoredScores.canJudge(base, next) ? 1 : 0)
                + (int) judged.stream()
                        .flatMap(metric -> StoredMetric.of(metric, base, next).stream())
                        .filter(StoredMetric::canBeJudged)
                        .count();
    }

    /** Estimates the noise between two runs from all their cases. */
    static StoredScores.Noise noiseOf(List<StoredEvidence> suite, Risk risk) {
        List<Spreads.Forks> forks = new ArrayList<>();
        List<Interval> changes = new ArrayList<>();
        for (StoredEvidence stored : suite) {
            double[] before = stored.base == null ? new double[0] : stored.base.forkCosts();
            double[] now = stored.next == null ? new double[0] : stored.next.forkCosts();
            if (before.length > 1 && now.length > 1) {
                forks.add(new Spreads.Forks(before, now));
                changes.add(StoredCosts.byForks(
                        StoredCosts.geometricMean(now) / StoredCosts.geometricMean(before), before, now, risk));
            }
        }
        return new StoredScores.Noise(Spreads.of(forks), StoredScores.DRIFT, Drift.shownBy(changes));
    }

    /**
     * Empty if neither side has a result, and the new one did not fail.
     *
     * @param baseIsWhole false if shards of the base are missing, so that a case that it lacks need not be new
     */
    Optional<Judge.Case> gather(
            Criteria criteria, StoredScores.Noise noise, boolean baseIsWhole, Consumer<String> warn) {
        CaseRecord unmeasured = next == null ? null : next.unmeasured();
        boolean unavailable = unmeasured != null && unmeasured.status() == CaseRecord.Status.UNAVAILABLE;
        if (next == null || next.runs().isEmpty() || (unmeasured != null && !unavailable)) {
            boolean wasMeasured = base != null && !base.runs().isEmpty();
            return Optional.of(new Judge.Case(blank(withoutNewResult(unmeasured), criteria), false, null))
                    .filter(missing -> wasMeasured || (unmeasured != null && !unavailable));
        }
        Evidence evidence;
        if (next.contradictsItsRawData() || (base != null && base.contradictsItsRawData())) {
            evidence = blank(CaseReason.Plain.CONTRADICTS_RAW_DATA, criteria);
        } else if (next.runs().stream()
                .anyMatch(run -> !Double.isFinite(run.primary().score()))) {
            evidence = blank(CaseReason.Plain.SCORE_NOT_FINITE, criteria);
        } else {
            evidence = base == null || base.runs().isEmpty()
                    ? blank(withoutBaseResult(baseIsWhole), criteria)
                    : compare(base, next, criteria, noise, warn);
        }
        return Optional.of(new Judge.Case(evidence, false, next));
    }

    private Evidence blank(CaseReason reason, Criteria criteria) {
        return Evidence.of(Finding.blank(id(), reason, criteria.threshold()));
    }

    private static CaseReason withoutNewResult(@Nullable CaseRecord record) {
        if (record == null) {
            return CaseReason.Plain.NOT_IN_THE_RESULTS;
        }
        return switch (record.status()) {
            case UNAVAILABLE -> new CaseReason.NewSideUnavailable(String.valueOf(record.reason()));
            case FAILED -> new CaseReason.NewSideFailed("It failed: " + record.reason());
            case PENDING, OK -> CaseReason.Plain.NEW_RUN_UNFINISHED;
        };
    }

    /** A case that failed in the base counts as repaired. A case that the base never ran is not checked. */
    private CaseReason withoutBaseResult(boolean baseIsWhole) {
        CaseRecord record = base == null ? null : base.unmeasured();
        if (record == null) {
            return baseIsWhole ? CaseReason.Plain.NOT_IN_THE_BASELINE : CaseReason.Plain.BASE_LACKS_SHARDS;
        }
        String why = String.valueOf(record.reason());
        return switch (record.status()) {
            case UNAVAILABLE ->
                new CaseReason.BaseNotMeasured(CaseReason.BaseNotMeasured.Doubt.UNAVAILABLE, why, Set.of());
            case FAILED ->
                Reasons.isCutOff(why)
                        ? new CaseReason.BaseNotMeasured(CaseReason.BaseNotMeasured.Doubt.CUT_OFF, why, Set.of())
                        : new CaseReason.Repaired(why);
            case PENDING, OK -> CaseReason.Plain.BASE_RUN_UNFINISHED;
        };
    }

    private Evidence compare(
            StoredCase before, StoredCase now, Criteria criteria, StoredScores.Noise noise, Consumer<String> warn) {
        Differences.inConditions(before, now).map(Reason::text).forEach(warn);
        Map<String, CaseVerdict.Secondary> secondary = new TreeMap<>();
        now.last().secondary().forEach((name, score) -> {
            Metric earlier = before.last().secondary().get(name);
            if (earlier != null && earlier.unit().equals(score.unit())) {
                secondary.put(name, new CaseVerdict.Secondary(earlier.score(), score.score(), score.unit()));
            }
        });
        List<Finding> findings = new ArrayList<>(
                List.of(new StoredScores(id(), before, now, criteria.threshold(), criteria.risk(), noise).find()));
        List<String> notes = new ArrayList<>(CaseMatcher.differences(before.id(), now.id()));
        notes.addAll(Differences.inFacts(before.facts(), now.facts()));
        for (ExtraMetric metric : ExtraMetric.values()) {
            Optional<StoredMetric> stored = StoredMetric.of(metric, before, now);
            Double threshold = criteria.metrics().get(metric);
            if (threshold == null) {
                stored.flatMap(StoredMetric::remark).ifPresent(notes::add);
            } else {
                stored.map(values -> values.find(id(), threshold, criteria.risk()))
                        .or(() -> StoredMetric.whyMissing(metric, before, now)
                                .map(why -> Finding.blank(metric.of(id()), why, threshold)))
                        .ifPresent(findings::add);
            }
        }
        return new Evidence(findings, secondary).noting(notes);
    }
}
