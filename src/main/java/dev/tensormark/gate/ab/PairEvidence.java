package dev.tensormark.gate.ab;

import dev.tensormark.gate.CaseReason;
import dev.tensormark.gate.Criteria;
import dev.tensormark.gate.Differences;
import dev.tensormark.gate.Evidence;
import dev.tensormark.gate.ExtraMetric;
import dev.tensormark.gate.Finding;
import dev.tensormark.measure.turns.Correction;
import dev.tensormark.measure.turns.ForkPair;
import dev.tensormark.measure.turns.ForkResult;
import dev.tensormark.measure.turns.Score;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** Turns the pairs of a finished measurement into findings and notes. */
record PairEvidence(Conditions conditions, StoppingRule measured) {
    /** A correction gets a note if it changes a ratio by this share or more. */
    private static final double NOTABLE_CORRECTION = 0.005;

    /**
     * The findings on the percentiles if the forks took samples, and else on the means and all other metrics.
     *
     * @param ofTheForks notes on how the forks were started
     */
    Evidence evidence(List<String> ofTheForks) {
        ForkPair first = measured.pairs().get(0);
        if (conditions.samples()) {
            return new Evidence(tails(first), Map.of());
        }
        List<String> notes = new ArrayList<>(
                Differences.inFacts(first.base().facts(), first.next().facts()));
        if (!first.base().members().equals(first.next().members())) {
            notes.add("The group's methods were " + first.base().members() + " and are now "
                    + first.next().members() + ".");
        }
        notes.addAll(remarks(measured.pairs(), conditions.criteria(), metric -> !metric.isATail()));
        notes.addAll(ofTheForks);
        return new Evidence(findings(), counters()).and(unmeasured(first)).noting(notes);
    }

    /** Findings for the methods that a group has lost, and for the metrics that the case should have and a fork did not give. */
    private List<Finding> unmeasured(ForkPair first) {
        List<Finding> findings = new ArrayList<>();
        CaseId id = conditions.id();
        first.base().members().stream()
                .filter(member -> !first.next().members().contains(member))
                .map(member -> new Figure(member, null, conditions.criteria().threshold()))
                .forEach(gone -> findings.add(
                        Finding.blank(gone.name(id), CaseReason.Plain.ONLY_IN_THE_BASE, gone.threshold())));
        conditions.criteria().metrics().forEach((metric, threshold) -> {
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

    private List<Finding> tails(ForkPair first) {
        double twoCalls = first.results()
                .mapToDouble(fork -> fork.seconds() / fork.calls())
                .sum();
        List<Finding> findings = new ArrayList<>(findings());
        conditions.criteria().metrics().forEach((metric, threshold) -> {
            if (metric.isATail() && !new Figure("", metric, threshold).isIn(first)) {
                CaseReason tooFew = new CaseReason.TooFewSamples(
                        Percentiles.samplesNeeded(metric.percent()), TimeLimits.limitForRareCosts(twoCalls));
                findings.add(Finding.blank(metric.of(conditions.id()), tooFew, threshold));
            }
        });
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
        WarmUpCheck check = new WarmUpCheck(measured.pairs(), conditions);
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
        }
        Change shown = change;
        Optional<CaseReason> notTimedAlike = figure.needsWarmUp() ? whyNotTimedAlike() : Optional.empty();
        Optional<CaseReason> doubt = figure.needsWarmUp()
                ? notTimedAlike.or(() -> check.whyNotWarm(shown)).or(() -> check.whyTooShort(shown))
                : Optional.empty();
        notes.addAll(check.notes(doubt.isPresent() ? Change.INCONCLUSIVE : shown));
        notes.addAll(corrections(test));
        return new Finding(
                figure.name(conditions.id()),
                doubt.orElseGet(() -> CaseReason.of(shown, () -> undecided(test))),
                // Such a figure is no estimate of what plain JMH would find.
                notTimedAlike.isPresent() ? Estimate.NONE : estimate,
                figure.threshold(),
                notes,
                figure.metric() == null
                        ? test.pairs.stream().map(pair -> summary(pair, figure)).toList()
                        : List.of());
    }

    private Optional<CaseReason> whyNotTimedAlike() {
        boolean restless = measured.pairs().stream()
                .flatMap(ForkPair::results)
                .anyMatch(fork -> fork.log().restless());
        return restless && !conditions.apart() ? Optional.of(CaseReason.Plain.BUSY_BETWEEN_TURNS) : Optional.empty();
    }

    /** A note for the pairs that were dropped, and one for each correction that changed the figure's ratio. */
    private List<String> corrections(SequentialTest test) {
        List<String> notes = new ArrayList<>();
        if (measured.dropped() > 0) {
            notes.add("The first " + measured.dropped()
                    + " pairs had not finished warming up. They were dropped, and the rest had a longer warm-up.");
        }
        for (Correction correction : Correction.values()) {
            double without = test.figure.ratio(
                    test.pairs.stream().map(pair -> pair.without(correction)).toList());
            if (Math.abs(without / test.figure.ratio(test.pairs) - 1) >= NOTABLE_CORRECTION) {
                String what = switch (correction) {
                    case PAUSES_BETWEEN_TURNS -> "Garbage collections that ran between the timed calls were counted";
                    case HEAP_GROWTH -> "The time to pre-touch a growing heap was left out";
                    case STARVED_THREADS -> "Moments in which one thread stood still were evened out";
                };
                notes.add(String.format(
                        Locale.ROOT, "%s. Without that, the change would be %+.1f%%.", what, 100 * (without - 1)));
            }
        }
        return notes;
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
        return new CaseVerdict.Pair(brief(figure.ratio(pair)), side.apply(pair.base()), side.apply(pair.next()));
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
                .flatMap(pair -> side.apply(pair).counters(conditions.singleShots()))
                .filter(named -> Double.isFinite(named.getValue().score()))
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }

    private static double mean(List<Score.Counter> values) {
        return values.stream().mapToDouble(Score.Counter::score).average().orElseThrow();
    }
}
