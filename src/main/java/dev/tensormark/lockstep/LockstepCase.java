package dev.tensormark.lockstep;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Quantities;
import dev.tensormark.gate.Aspect;
import dev.tensormark.gate.Differences;
import dev.tensormark.gate.explain.Inquiry;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.stats.Change;
import dev.tensormark.stats.PairedCosts;
import dev.tensormark.stats.Percentiles;
import dev.tensormark.stats.Risk;
import dev.tensormark.stats.Trends;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ObjectUtils;

/** Adds pairs of forks to one case until its verdicts are clear or its time is spent. */
final class LockstepCase {
    private final Pairing.Planned planned;
    private final Pace pace;
    private final double threshold;
    private final Risk risk;
    private final Heat.Machine machine;
    private final List<Pair> pairs = new ArrayList<>();
    private final List<Series> series = new ArrayList<>();
    private final List<Duration> pairTimes = new ArrayList<>();
    private final Map<Aspect, Double> judged;
    private final boolean apart;
    private boolean lookedHalfway;
    private boolean sampled;

    /** With {@code apart}, the forks of a pair run one after the other. */
    LockstepCase(Matchup.Task task, boolean apart, Heat.Machine machine) {
        judged = task.aspects();
        planned = task.planned();
        pace = task.pace();
        threshold = task.threshold();
        risk = task.risk();
        this.apart = apart;
        this.machine = machine;
    }

    /** One fork, as in a first pair. */
    Half alone(Player side, CaseId id) throws SideFailure {
        List<Seat> seat = List.of(Seat.of(side, id, planned.entry()));
        return new Heat(seat, pace, machine).run(Doubts.owed(seat)).get(0);
    }

    /** The benchmark's verdict, and after it those of its group's members and of its aspects other than percentiles. */
    List<CaseVerdict> measure(Player baseSide, Player newSide) throws SideFailure {
        return measure(seats(baseSide, newSide));
    }

    /**
     * The verdicts of its percentiles. They take pairs of their own: sampling skips most fast calls, so its mean could miss a stall.
     */
    List<CaseVerdict> measureSamples(Player baseSide, Player newSide) throws SideFailure {
        sampled = true;
        return measure(
                seats(baseSide, newSide).stream().map(Seat::takingSamples).toList());
    }

    /** One pair with no more warm-up than its scores ask for, which can raise a suspicion but settles nothing. */
    Pair glance(Player baseSide, Player newSide, boolean takingSamples) throws SideFailure {
        return addPair(
                seats(baseSide, newSide).stream()
                        .map(seat -> takingSamples ? seat.takingSamples() : seat)
                        .toList(),
                Duration.ZERO);
    }

    /** Pairs of profiled forks, which count for no verdict. */
    CaseVerdict explain(Player baseSide, Player newSide, Inquiry inquiry, Duration warmUp)
            throws SideFailure, IOException {
        List<Seat> plain = seats(baseSide, newSide);
        for (int pair = 0; pair < Inquiry.PAIRS; pair++) {
            List<Half> halves = run(
                    List.of(plain.get(0).with(inquiry.jvmArgs(0)), plain.get(1).with(inquiry.jvmArgs(1))),
                    heat -> heat.timedFor(Inquiry.TIMED),
                    warmUp);
            inquiry.add(
                    halves.get(0).timed(plain.get(0).id().threads()),
                    halves.get(1).timed(plain.get(1).id().threads()));
        }
        return inquiry.conclude();
    }

    /** Notes on the large changes in the aspects that these pairs have and that get no verdict. */
    List<String> remarks(Predicate<Aspect> among) {
        List<String> remarks = new ArrayList<>();
        for (Aspect aspect : Aspect.values()) {
            if (among.test(aspect)
                    && !judged.containsKey(aspect)
                    && pairs.stream().allMatch(pair -> pair.has(aspect))) {
                ToDoubleFunction<Function<Pair, Half>> typical = side -> Trends.median(pairs.stream()
                        .map(side)
                        .mapToDouble(half -> half.value(aspect).orElseThrow())
                        .toArray());
                aspect.remark(
                                typical.applyAsDouble(Pair::base),
                                typical.applyAsDouble(Pair::next),
                                pairs.get(0).base().scores().get(0).unit())
                        .ifPresent(remarks::add);
            }
        }
        return remarks;
    }

    private List<Half> run(List<Seat> seats, UnaryOperator<Heat> options, Duration warmUp) throws SideFailure {
        List<Half> halves = new ArrayList<>();
        for (List<Seat> together : apart ? seats.stream().map(List::of).toList() : List.of(seats)) {
            halves.addAll(options.apply(new Heat(together, pace, machine)).run(warmUp));
        }
        return halves;
    }

    /** JMH's score is for a whole batch, so batches of two sizes are compared call by call. */
    private List<Seat> seats(Player baseSide, Player newSide) throws SideFailure {
        Seat base = Seat.of(baseSide, requireNonNull(planned.base()), planned.entry());
        Seat next = Seat.of(newSide, requireNonNull(planned.next()), planned.entry());
        return base.batch() == next.batch()
                ? List.of(base, next)
                : List.of(base.scoringOneCall(), next.scoringOneCall());
    }

    private List<CaseVerdict> measure(List<Seat> seats) throws SideFailure {
        Doubts doubts = new Doubts(pairs, seats, pace, threshold);
        Duration warmUp = Doubts.owed(seats);
        Duration least = Duration.ZERO;
        while (true) {
            Pair pair = addPair(seats, warmUp);
            if (pairs.size() == 1) {
                warmUp = ObjectUtils.max(least, ObjectUtils.min(warmUp, pair.warmUpNeeded(threshold)));
            }
            Duration spent = pairTimes.stream().reduce(Duration.ZERO, Duration::plus);
            // The first pair's longer warm-up, on both sides at once, is not paid again.
            Duration nextPair = pairTimes
                    .get(pairTimes.size() - 1)
                    .minus(pairs.size() == 1 ? pair.warmUp().minus(warmUp) : Duration.ZERO);
            boolean last = pace.isSpent(spent, pairs.size(), nextPair)
                    || !Doubts.mayGoOn(pair)
                    || (pace.hasHadItsShare(spent, pairs.size())
                            && series.stream().noneMatch(Series::isSuspect));
            look(seats.get(0).takesSingleShots(), pace.isUsuallyEnough(spent, pairs.size()), last);
            boolean moving = doubts.scoresMove();
            boolean over = last || series.stream().allMatch(Series::isDecided);
            Duration longer = moving
                    ? doubts.longestWarmUp().multipliedBy(4)
                    : pairs.get(0).warmUp();
            if (pace.warmUp() == null
                    && pair.wasWarm()
                    && (moving || (over && doubts.wereCutTooShort()))
                    && isAffordable(longer, spent)) {
                // What was timed so far was not warm, so it is dropped.
                least = longer;
                warmUp = longer;
                pairs.clear();
                series.clear();
                lookedHalfway = false;
            } else if (over) {
                return verdicts(seats, doubts, nextPair);
            }
        }
    }

    /** A verdict needs about five pairs, and a second of warm-up takes about one and a half on the clock. */
    private boolean isAffordable(Duration warmUp, Duration spent) {
        return spent.plus(warmUp.plusSeconds(2).multipliedBy(8)).compareTo(pace.limit()) < 0;
    }

    /** Going first has a small effect of its own, so the sides take it in turn. */
    private Pair addPair(List<Seat> seats, Duration warmUp) throws SideFailure {
        long start = machine.clock().getAsLong();
        int baseIndex = pairs.size() % 2;
        List<Half> halves = run(
                List.of(seats.get(baseIndex), seats.get(1 - baseIndex)),
                heat -> heat.settingUpAlone(judged.containsKey(Aspect.LOAD)),
                warmUp);
        Half base = halves.get(baseIndex);
        Pair pair = new Pair(
                base,
                halves.get(1 - baseIndex).withSamplesIn(base.scores().get(0).unit()));
        if (pairs.isEmpty() && !sampled) {
            series.add(new Series("", null, threshold, risk));
            members(pair.base()).stream()
                    .filter(members(pair.next())::contains)
                    .forEach(member -> series.add(new Series(member, null, threshold, risk)));
        }
        judged.forEach((aspect, own) -> {
            if (pairs.isEmpty() && sampled == (aspect.percent() > 0) && pair.has(aspect)) {
                series.add(new Series(
                        "",
                        aspect,
                        aspect.threshold(own, pair.base().value(aspect).orElseThrow()),
                        risk));
            }
        });
        pairs.add(pair);
        series.forEach(one -> one.add(pair));
        pairTimes.add(Duration.ofNanos(machine.clock().getAsLong() - start));
        return pair;
    }

    private void look(boolean singleShots, boolean usuallyEnough, boolean last) {
        // An all-clear waits for enough calls to have met a cost that comes at random, once in a thousand.
        boolean enoughCalls = singleShots
                || pairs.stream().mapToLong(pair -> pair.next().calls()).sum() >= 4 * Pace.CALLS_FOR_RARE_COSTS;
        series.forEach(one -> one.look(
                costs -> costs.earlyFinding().filter(finding -> finding.change() == Change.REGRESSED || enoughCalls)));
        if (last) {
            series.forEach(one -> one.look(PairedCosts::lastFinding));
        } else if (usuallyEnough && !lookedHalfway) {
            lookedHalfway = true;
            series.forEach(one -> one.look(PairedCosts::halfwayFinding));
        }
    }

    private List<CaseVerdict> verdicts(List<Seat> seats, Doubts doubts, Duration nextPair) {
        Pair first = pairs.get(0);
        List<String> differences = new ArrayList<>(planned.notes());
        differences.addAll(
                Differences.inFacts(first.base().facts(), first.next().facts()));
        if (seats.get(0).perCall()) {
            differences.add("Its batch size was " + seats.get(0).batch() + " and is now "
                    + seats.get(1).batch() + ", so the scores are for one call.");
        }
        if (!members(first.base()).equals(members(first.next()))) {
            differences.add("The group's methods were " + members(first.base()) + " and are now "
                    + members(first.next()) + ".");
        }
        List<CaseVerdict> verdicts = series.stream()
                .map(one -> one.verdict(
                        planned.id(), doubts, count -> pairTimes.get(0).plus(nextPair.multipliedBy(count))))
                .map(verdict -> verdict.withNotes(doubts.notes(verdict.verdict())))
                .collect(Collectors.toCollection(ArrayList::new));
        if (sampled) {
            judged.keySet().stream()
                    .filter(aspect -> aspect.percent() > 0 && !first.has(aspect))
                    .forEach(aspect -> verdicts.add(CaseVerdict.of(
                            aspect.of(planned.id()),
                            CaseVerdict.Verdict.INCONCLUSIVE,
                            CaseVerdict.Estimate.NONE,
                            judged.getOrDefault(aspect, threshold),
                            List.of("A fork needs " + Percentiles.samplesNeeded(aspect.percent())
                                    + " calls for it. Give --max-time "
                                    + Quantities.roundUp(Pace.limitForRareCosts(first)) + "."))));
        } else {
            verdicts.set(
                    0,
                    verdicts.get(0)
                            .withNotes(differences)
                            .withNotes(remarks(aspect -> aspect.percent() == 0))
                            .withSecondary(counters()));
        }
        return verdicts;
    }

    /** The {@code @AuxCounters} that both sides have. One that counted nothing has no finite time, and is left out. */
    private Map<String, CaseVerdict.Secondary> counters() {
        Map<String, List<Player.Counter>> base = counters(Pair::base);
        Map<String, CaseVerdict.Secondary> both = new TreeMap<>();
        counters(Pair::next).forEach((name, now) -> {
            List<Player.Counter> before = base.get(name);
            if (before != null && before.get(0).unit().equals(now.get(0).unit())) {
                both.put(
                        name,
                        new CaseVerdict.Secondary(
                                mean(before), mean(now), now.get(0).unit()));
            }
        });
        return both;
    }

    private Map<String, List<Player.Counter>> counters(Function<Pair, Half> side) {
        return pairs.stream()
                .flatMap(pair -> side.apply(pair).counters(planned.id().mode().equals("ss")))
                .filter(named -> Double.isFinite(named.getValue().score()))
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }

    private static double mean(List<Player.Counter> values) {
        return values.stream().mapToDouble(Player.Counter::score).average().orElseThrow();
    }

    private static Set<String> members(Half half) {
        return half.scores().get(0).members().keySet();
    }
}
