package dev.tensormark.gate.ab;

import dev.tensormark.gate.Evidence;
import dev.tensormark.measure.turns.ForkPair;
import dev.tensormark.measure.turns.PairLog;
import java.util.List;
import org.apache.commons.lang3.Validate;

/**
 * Every turn of one measurement of one case. Its verdicts follow from this alone, so they can be worked out again later.
 *
 * @param notes on how the forks were started
 * @param pairs in the order in which they ran, with those that were dropped
 */
public record Recording(int formatVersion, Conditions conditions, List<String> notes, List<PairLog> pairs) {
    static final int FORMAT_VERSION = 1;

    public Recording {
        notes = List.copyOf(notes);
        pairs = List.copyOf(pairs);
        Validate.isTrue(!pairs.isEmpty(), "it has no pair of forks");
    }

    /**
     * What the rules make of a recording.
     *
     * @param dropped the pairs at the start that proved not to be warm
     * @param counted the pairs that the verdicts rest on
     */
    public record Replay(Evidence evidence, List<ForkPair> dropped, List<ForkPair> counted) {}

    /** Gives the pairs to the stopping rule one by one. If the rule asks for more than there are, the time counts as spent. */
    public Replay replay() {
        List<ForkPair> all = pairs.stream().map(ForkPair::of).toList();
        StoppingRule rule = new StoppingRule(conditions);
        for (int i = 0; !rule.isOver(); i++) {
            rule.add(all.get(i), i == all.size() - 1);
        }
        return new Replay(
                new PairEvidence(conditions, rule).evidence(notes), all.subList(0, rule.dropped()), rule.pairs());
    }
}
