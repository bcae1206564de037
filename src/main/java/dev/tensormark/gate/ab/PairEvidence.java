package dev.tensormark.gate.ab;

import dev.tensormark.gate.CaseReason;
import dev.tensormark.gate.Criteria;
import dev.tensormark.gate.Differences;
import dev.tensormark.gate.Evidence;
import dev.tensormark.gate.ExtraMetric;
import dev.tensormark.gate.Finding;
import dev.tensormark.measure.turns.ForkPair;
import dev.tensormark.measure.turns.ForkResult;
import dev.tensormark.measure.turns.PairRunner;
import dev.tensormark.measure.turns.Score;
import dev.tensormark.measure.turns.SideFailure;
import dev.tensormark.measure.turns.TimeLimits;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Estimate;
import dev.tensormark.result.ScoreUnit;
import dev.tensormark.stats.Change;
import dev.tensormark.stats.Digits;
import dev.tensormark.stats.Interval;
import dev.tensormark.stats.PairedCosts;
import dev.tensormark.stats.Percentiles;
import dev.tensormark.stats.Trends;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** Puts what a case's pairs showed into findings and notes. */
record PairEvidence(CaseTask task, PairRunner runner, StoppingRule.Stop measured, boolean withoutBatch) {
    private static final String WITHOUT_BATCH =
            "One side waited for its compiler again and again under -Xbatch, so both were measured without that option.";

    /** Measures pairs until the stopping rule has had enough. */
    static PairEvidence measure(CaseTask task, PairRunner runner) throws SideFailure {
        StoppingRule rule = new StoppingRule(runner.specs(), task.limits(), task.criteria());
        StoppingRule.Decision decision = rule.after(StoppingRule.Progress.START);
        boolean withoutBatch = false;
        PairRunner used = runner;
        while (decision instanceof StoppingRule.GoOn next) {
            withoutBatch = next.kept().withoutBatch();
            used = withoutBatch ? runner.compilingInTheBackground() : runner;
            ForkPair pair = used.run(next.kept().pairs(), next.warmUp(), Duration.ZERO);
            decision = rule.after(next.kept().and(pair));
        }
        return new PairEvidence(task, used, (StoppingRule.Stop) decision, withoutBatch);
    }

    /** For the benchmark, its group's members, and the extra metrics other than percentiles. */
    Evidence ofMeans() {
        ForkPair first = measured.pairs().get(0);
        List<String> notes = new ArrayList<>(task.planned().notes());
        notes.addAll(Differences.inFacts(first.base().facts(), first.next().facts()));
        if (runner.base().perCall()) {
            notes.add("Its batch size was " + runner.base().batch() + " and is now "
                    + runner.next().batch() + ", so the scores are for one call.");
        }
        if (!first.base().members().equals(first.next().members())) {
            notes.add("The group's methods were " + first.base().members() + " and are now "
                    + first.next().members() + ".");
        }
        notes.addAll(remarks(measured.pairs(), task.criteria(), metric -> !metric.isATail()));
        if (withoutBatch) {
            notes.add(WITHOUT_BATCH);
        }
        runner.note(measured.pairs()).ifPresent(notes::add);
        return new Evidence(findings(), counters(), Map.of())
                .and(unmeasured(first))
                .noting(notes);
    }

    /** For the methods that a group has lost, and the metrics that the case should have and a fork did not give. */
    private List<Finding> unmeasured(ForkPair first) {
        List<Finding> findings = new ArrayList<>();
        CaseId id = task.planned().id();
        first.base().members().stream()
                .filter(member -> !first.next().members().contains(member))
                .map(member -> new Figure(member, null, task.criteria().threshold()))
                .forEach(gone -> findings.add(
                        Finding.blank(gone.name(id), CaseReason.Plain.ONLY_IN_THE_BASE, gone.threshold())));
        task.criteria().metrics().forEach((metric, threshold) -> {
            boolean expected = metric.isAFact()
                    ? first.results()
                            .anyMatch(fork -> Figure.value(metric, fork).isPresent())
                    : !metric.isATail();
            if (expected && !new Figure("", metric, threshold).isIn(first)) {
                findings.add(Finding.blank(metric.of(id), CaseReason.Plain.METRIC_NOT_RECORDED, threshold));
            }
        });
        return findings;
    }

    /** For the percentiles, from forks that took samples. */
    List<Finding> ofTails() {
        ForkPair first = measured.pairs().get(0);
        List<Finding> findings = new ArrayList<>(findings());
        findings.addAll(task.blankTails(
                metric -> !new Figure("", metric, 0).isIn(first),
                metric -> new CaseReason.TooFewSamples(
                        Percentiles.samplesNeeded(metric.percent()), TimeLimits.limitForRareCosts(first))));
        return findings;
    }

    /** Notes on large changes in the metrics that the pairs have and that get no verdict. */
    static List<String> remarks(List<ForkPair> pairs, Criteria criteria, Predicate<ExtraMetric> among) {
        List<String> remarks = new ArrayList<>();
        for (ExtraMetric metric : ExtraMetric.values()) {
            Figure figure = new Figure("", metric, 0);
            if (among.test(metric)
                    && !criteria.metrics().containsKey(metric)
                    && pairs.stream().allMatch(figure::isIn)) {
                metric.remark(
                                Trends.median(pairs.stream()
                                        .map(ForkPair::base)
                                        .mapToDouble(figure::cost)
                                        .toArray()),
                                Trends.median(pairs.stream()
                                        .map(ForkPair::next)
                                        .mapToDouble(figure::cost)
                                        .toArray()),
                                pairs.get(0).base().unit())
                        .ifPresent(remarks::add);
            }
        }
        return remarks;
    }

    private List<Finding> findings() {
        WarmUpCheck check = new WarmUpCheck(
                measured.pairs(), runner.specs(), task.limits(), task.criteria().threshold());
        return measured.tests().stream().map(test -> finding(test, check)).toList();
    }

    /** A reason not to trust the test's result comes in place of that result. */
    private Finding finding(SequentialTest test, WarmUpCheck check) {
        Figure figure = test.figure;
        Estimate estimate = figure.scores(test.pairs);
        Change change = Change.INCONCLUSIVE;
        List<String> notes = new ArrayList<>();
        if (test.result().isPresent()) {
            PairedCosts.Finding result = test.result().get();
            Interval interval = result.interval();
            change = result.change();
            estimate = estimate.within(interval.ratio(), interval.low(), interval.high(), test.pairs.size() + " pairs");
            if (result.ofTypicalTurns()) {
                notes.add("The change is that of the typical turn. The means point the same way, but are noisier.");
            }
        }
        Change shown = change;
        Optional<CaseReason> notTimedAlike = figure.needsWarmUp() ? whyNotTimedAlike(shown) : Optional.empty();
        Optional<CaseReason> doubt = figure.needsWarmUp()
                ? notTimedAlike.or(() -> check.whyNotWarm(shown)).or(() -> check.whyTooShort(shown))
                : Optional.empty();
        notes.addAll(check.notes(doubt.isPresent() ? Change.INCONCLUSIVE : shown));
        return new Finding(
                figure.name(task.planned().id()),
                doubt.orElseGet(() -> CaseReason.of(shown, () -> undecided(test))),
                // Such a figure is no estimate of what plain JMH would find.
                notTimedAlike.isPresent() ? Estimate.NONE : estimate,
                figure.threshold(),
                notes,
                figure.metric() == null
                        ? test.pairs.stream().map(pair -> summary(pair, figure)).toList()
                        : List.of());
    }

    private Optional<CaseReason> whyNotTimedAlike(Change change) {
        if (!runner.apart()
                && measured.pairs().stream().flatMap(ForkPair::results).anyMatch(ForkResult::restless)) {
            return Optional.of(CaseReason.Plain.BUSY_BETWEEN_TURNS);
        }
        return measured.skewed() && change != Change.REGRESSED
                ? Optional.of(CaseReason.Plain.SKEWED_BY_STEADYING)
                : Optional.empty();
    }

    private CaseReason undecided(SequentialTest test) {
        OptionalInt needed = test.costs.pairsToSettle();
        return needed.isEmpty()
                ? CaseReason.Plain.TOO_NEAR_THE_THRESHOLD
                : new CaseReason.PairsDiffer(
                        needed.getAsInt(),
                        measured.pairs().get(0).took().plus(measured.nextPair().multipliedBy(needed.getAsInt())));
    }

    /** The warm-up's scores are those of the whole group, so a member has none. */
    private static CaseVerdict.Pair summary(ForkPair pair, Figure figure) {
        ScoreUnit unit = ScoreUnit.parse(pair.base().unit()).orElseThrow();
        Function<ForkResult, CaseVerdict.Fork> side = fork -> new CaseVerdict.Fork(
                brief(unit.fromCost(figure.cost(fork))),
                brief(fork.seconds()),
                brief(fork.warmUp().seconds()),
                DoubleStream.of(fork.warmUp().logCosts(figure.member().isEmpty() ? pair.spans() : 0))
                        .mapToObj(logCost -> brief(unit.fromCost(Math.exp(logCost))))
                        .toList());
        return new CaseVerdict.Pair(
                brief(figure.cost(pair.next()) / figure.cost(pair.base())),
                side.apply(pair.base()),
                side.apply(pair.next()));
    }

    private static double brief(double value) {
        return Digits.round(value, 5);
    }

    /** The {@code @AuxCounters} that both sides have. One that counted nothing has no finite time, and is left out. */
    private Map<String, CaseVerdict.Secondary> counters() {
        Map<String, List<Score.Counter>> base = counters(ForkPair::base);
        Map<String, CaseVerdict.Secondary> both = new TreeMap<>();
        counters(ForkPair::next).forEach((name, now) -> {
            List<Score.Counter> before = base.get(name);
            if (before != null && before.get(0).unit().equals(now.get(0).unit())) {
                both.put(
                        name,
                        new CaseVerdict.Secondary(
                                mean(before), mean(now), now.get(0).unit()));
            }
        });
        return both;
    }

    private Map<String, List<Score.Counter>> counters(Function<ForkPair, ForkResult> side) {
        return measured.pairs().stream()
                .flatMap(pair -> side.apply(pair).counters(runner.base().takesSingleShots()))
                .filter(named -> Double.isFinite(named.getValue().score()))
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }

    private static double mean(List<Score.Counter> values) {
        return values.stream().mapToDouble(Score.Counter::score).average().orElseThrow();
    }
}
