package dev.tensormark.lockstep;

import dev.tensormark.common.Quantities;
import dev.tensormark.gate.Aspect;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Estimate;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.stats.Change;
import dev.tensormark.stats.Interval;
import dev.tensormark.stats.PairedCosts;
import dev.tensormark.stats.Risk;
import dev.tensormark.stats.StoredCosts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One figure that gets a verdict: a benchmark's own score, that of a member of its group, or another aspect of it. */
final class Series {
    private final String member;
    private final @Nullable Aspect aspect;
    private final double threshold;
    private final PairedCosts costs;
    private final List<Pair> pairs = new ArrayList<>();
    private PairedCosts.@Nullable Finding finding;
    private boolean decided;

    /** The member is {@code ""} for the benchmark's own score, and for an aspect. */
    Series(String member, @Nullable Aspect aspect, double threshold, Risk risk) {
        this.member = member;
        this.aspect = aspect;
        this.threshold = threshold;
        costs = new PairedCosts(threshold, risk);
    }

    /** A verdict that was reached stands, however many pairs the other series need. */
    void add(Pair pair) {
        if (!decided && (aspect == null || pair.has(aspect))) {
            pairs.add(pair);
            costs.add(turns(pair.base()), turns(pair.next()));
        }
    }

    /** Takes what one of the looks of {@link PairedCosts} finds. */
    void look(Function<PairedCosts, Optional<PairedCosts.Finding>> look) {
        if (!decided && pairs.size() > 1) {
            finding = look.apply(costs).orElse(null);
            decided = finding != null && finding.change() != Change.INCONCLUSIVE;
        }
    }

    boolean isSuspect() {
        return !decided && costs.looksSlower();
    }

    boolean isDecided() {
        return decided;
    }

    /** Why no verdict can be trusted, if none can, comes in place of the one that was found. */
    CaseVerdict verdict(CaseId id, Doubts doubts, IntFunction<Duration> timeFor) {
        String unit = pairs.get(0).base().scores().get(0).unit();
        Estimate estimate = aspect == null
                ? Estimate.ofCosts(mean(Pair::base), mean(Pair::next), unit)
                : aspect.estimate(mean(Pair::base), mean(Pair::next), unit);
        Change change = finding == null ? Change.INCONCLUSIVE : finding.change();
        List<String> notes = new ArrayList<>();
        if (finding != null) {
            Interval interval = finding.interval();
            estimate = estimate.within(interval.ratio(), interval.low(), interval.high(), pairs.size() + " pairs");
            if (finding.ofTypicalTurns()) {
                notes.add("The change is that of the typical turn. The means point the same way, but are noisier.");
            }
        }
        // Loading comes before any warm-up, and memory does not wait for it.
        boolean timed = aspect == null || !aspect.isAFact();
        Optional<String> cold = timed ? doubts.coldness(change) : Optional.empty();
        Optional<String> doubt = cold.isEmpty() && timed ? doubts.shortness(change) : cold;
        if (doubt.isPresent() || change == Change.INCONCLUSIVE) {
            notes.add(doubt.orElseGet(() -> advice(timeFor)));
            change = Change.INCONCLUSIVE;
        }
        if (aspect != null) {
            return CaseVerdict.of(aspect.of(id), Verdict.valueOf(change.name()), estimate, threshold, notes)
                    .asCold(cold.isPresent());
        }
        CaseId named =
                member.isEmpty() ? id : new CaseId(id.benchmark() + ":" + member, id.mode(), id.threads(), id.params());
        return CaseVerdict.of(named, Verdict.valueOf(change.name()), estimate, threshold, notes)
                .asCold(cold.isPresent())
                .withPairs(pairs.stream().map(pair -> pair.evidence(member)).toList());
    }

    private List<PairedCosts.Turn> turns(Half half) {
        return aspect == null
                ? half.turns(member)
                : List.of(new PairedCosts.Turn(half.value(aspect).orElseThrow(), 1));
    }

    private String advice(IntFunction<Duration> timeFor) {
        OptionalInt needed = costs.pairsToSettle();
        return needed.isEmpty()
                ? "The change is too near the threshold for more time to settle. Choose another --threshold."
                : "The time ran out before the verdict was clear. About " + needed.getAsInt()
                        + " pairs would settle it: give --max-time "
                        + Quantities.roundUp(timeFor.apply(needed.getAsInt())) + ".";
    }

    /** Averaged over pairs as the ratio is, so that the two scores give that ratio. */
    private double mean(Function<Pair, Half> side) {
        return StoredCosts.geometricMean(pairs.stream()
                .map(side)
                .map(this::turns)
                .mapToDouble(PairedCosts.Turn::meanCost)
                .toArray());
    }
}
