package dev.tensormark.gate.ab;

import dev.tensormark.measure.turns.ForkPair;
import dev.tensormark.measure.turns.ForkResult;
import dev.tensormark.stats.Change;
import dev.tensormark.stats.PairedCosts;
import dev.tensormark.stats.Risk;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tests one figure after each pair. Once the figure is decided, its verdict stands, however many pairs the case's other figures need. */
final class SequentialTest {
    final Figure figure;
    final PairedCosts costs;
    final List<ForkPair> pairs = new ArrayList<>();
    private PairedCosts.@Nullable Finding latest;

    SequentialTest(Figure figure, Risk risk) {
        this.figure = figure;
        costs = new PairedCosts(figure.threshold(), risk);
    }

    void add(ForkPair pair) {
        if (!isDecided() && figure.isIn(pair)) {
            pairs.add(pair);
            costs.add(asOneTurn(pair.base()), asOneTurn(pair.next()));
        }
    }

    private List<PairedCosts.Turn> asOneTurn(ForkResult fork) {
        return List.of(new PairedCosts.Turn(figure.cost(fork), 1));
    }

    void lookEarly() {
        if (!isDecided()) {
            latest = costs.earlyFinding().orElse(null);
        }
    }

    void lookLast() {
        if (!isDecided()) {
            latest = costs.lastFinding().orElse(null);
        }
    }

    boolean cannotBeCleared(int pairsLeft) {
        return costs.cannotBeClearedWithin(pairs.size() + pairsLeft);
    }

    Optional<PairedCosts.Finding> result() {
        return Optional.ofNullable(latest);
    }

    boolean isDecided() {
        return latest != null && latest.change() != Change.INCONCLUSIVE;
    }

    boolean isSuspect() {
        return !isDecided() && costs.looksSlower();
    }
}
