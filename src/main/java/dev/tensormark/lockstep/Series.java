package dev.tensormark.lockstep;

import dev.tensormark.plan.Quantities;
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

/** One score that gets a verdict: a benchmark's own, or that of a member of its group. */
final class Series {
    private final String member;
    private final PairedCosts costs;
    private final List<Pair> pairs = new ArrayList<>();
    private PairedCosts.@Nullable Finding finding;
    private boolean decided;

    /** The member is {@code ""} for the benchmark's own. */
    Series(String member, double threshold, Risk risk) {
        this.member = member;
        costs = new PairedCosts(threshold, risk);
    }

    /** A verdict that was reached stands, however many pairs the other series need. */
    void add(Pair pair) {
        if (!decided) {
            pairs.add(pair);
            costs.add(pair.base().turns(member), pair.next().turns(member));
        }
    }

    /** Takes what one of the looks of {@link PairedCosts} finds. */
    void look(Function<PairedCosts, Optional<PairedCosts.Finding>> look) {
        if (!decided) {
            finding = look.apply(costs).orElse(null);
            decided = finding != null && finding.change() != Change.INCONCLUSIVE;
        }
    }

    boolean isDecided() {
        return decided;
    }

    /** Why no verdict can be trusted, if none can, comes in place of the one that was found. */
    CaseVerdict verdict(
            CaseId id, double threshold, Function<Change, Optional<String>> objection, IntFunction<Duration> timeFor) {
        Estimate estimate = Estimate.ofCosts(
                meanCost(Pair::base),
                meanCost(Pair::next),
                pairs.get(0).base().scores().get(0).unit());
        Change change = finding == null ? Change.INCONCLUSIVE : finding.change();
        List<String> notes = new ArrayList<>();
        if (finding != null) {
            Interval interval = finding.interval();
            estimate = estimate.within(interval.ratio(), interval.low(), interval.high(), pairs.size() + " pairs");
            if (finding.ofTypicalTurns()) {
                notes.add("The change is that of the typical turn. The means point the same way, but are noisier.");
            }
        }
        Optional<String> doubt = objection.apply(change);
        if (doubt.isPresent() || change == Change.INCONCLUSIVE) {
            notes.add(doubt.orElseGet(() -> advice(timeFor)));
            change = Change.INCONCLUSIVE;
        }
        CaseId named =
                member.isEmpty() ? id : new CaseId(id.benchmark() + ":" + member, id.mode(), id.threads(), id.params());
        return CaseVerdict.of(named, Verdict.valueOf(change.name()), estimate, threshold, notes)
                .withPairs(pairs.stream().map(pair -> pair.evidence(member)).toList());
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
    private double meanCost(Function<Pair, Half> side) {
        return StoredCosts.geometricMean(
                pairs.stream().map(side).mapToDouble(half -> half.cost(member)).toArray());
    }
}
