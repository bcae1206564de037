package dev.tensormark.workload.inference;

import dev.tensormark.common.facts.Availability.Candidate;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks the cases of the capacity benchmark, which are inference cases with cameras and streams. */
public final class CameraPreflight extends InferencePreflight {
    @Override
    public Map<String, String> fit(Map<String, String> params, Set<String> chosen) {
        return CameraCase.parse(params).addedTo(super.fit(params, chosen));
    }

    @Override
    public Map<String, String> normalize(Map<String, String> params) {
        return CameraCase.parse(params).addedTo(super.normalize(params));
    }

    @Override
    public List<Candidate> resolve(Map<String, String> params) {
        CameraCase cameras = CameraCase.parse(params);
        return super.resolve(params).stream()
                .map(candidate -> new Candidate(cameras.addedTo(candidate.params()), candidate.unavailable()))
                .toList();
    }
}
