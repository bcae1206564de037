package dev.tensormark.gate.ab;

import dev.tensormark.measure.turns.ForkPair;
import dev.tensormark.stats.Change;
import dev.tensormark.stats.PairedCosts;
import dev.tensormark.stats.Risk;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tests one figure after each pair. Once it is decided it stands, however many pairs the case's other figures need. */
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
            costs.add(figure.turns(pair.base()), figure.turns(pair.next()));
        }
    }

    /** Takes what one of the looks of {@link PairedCosts} finds. */
    void look(Function<PairedCosts, Optional<PairedCosts.Finding>> look) {
        if (!isDecided() && pairs.size() > 1) {
            latest = look.apply(costs).orElse(null);
        }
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
