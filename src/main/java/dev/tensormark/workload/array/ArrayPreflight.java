package dev.tensormark.workload.array;

import dev.tensormark.common.Values;
import dev.tensormark.common.facts.Availability;
import dev.tensormark.common.facts.Availability.Candidate;
import dev.tensormark.common.facts.ForkNeeds;
import dev.tensormark.common.facts.Preflight;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks array cases, and whether their device and library are here. */
public final class ArrayPreflight implements Preflight, Availability, ForkNeeds {

    @Override
    public Map<String, String> normalize(Map<String, String> params) {
        return Values.only(params.keySet(), ArrayCase.parse(params).toParams());
    }

    @Override
    public List<Candidate> resolve(Map<String, String> params) {
        return List.of(new Candidate(params, ArrayCase.parse(params).obstacle()));
    }

    @Override
    public Set<String> requirableNames() {
        return Set.of("cpu", "cuda", "nd4j");
    }

    /** The arrays, the result, and the copy that the check makes. */
    @Override
    public long guessBytes(Map<String, String> params) {
        ArrayCase parsed = ArrayCase.parse(params);
        return USUAL_BYTES + 3L * Float.BYTES * parsed.batch() * parsed.shape().elements();
    }
}
