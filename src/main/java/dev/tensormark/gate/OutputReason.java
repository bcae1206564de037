package dev.tensormark.gate;

import dev.tensormark.common.facts.OutputRuling;
import dev.tensormark.result.Outcome;
import java.util.List;

/** What became of one output of a model. */
public record OutputReason(OutputRuling ruling) implements Reason {
    public static List<OutputReason> of(List<OutputRuling> rulings) {
        return rulings.stream().map(OutputReason::new).toList();
    }

    public Outcome outcome() {
        return ruling.isCleared()
                ? Outcome.Decided.CLEARED
                : ruling.isFailed() ? Outcome.Decided.FAILED : Outcome.NotChecked.SUSPECT;
    }
}
