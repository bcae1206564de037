package dev.tensormark.workload.inference;

import dev.tensormark.common.facts.Availability.Candidate;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks inference cases that have a load added to them. */
abstract sealed class ServerPreflight extends InferencePreflight permits CameraPreflight, RequestPreflight {
    abstract ServerCase parse(Map<String, String> params);

    @Override
    public Map<String, String> fit(Map<String, String> params, Set<String> chosen) {
        return parse(params).addedTo(super.fit(params, chosen));
    }

    @Override
    public Map<String, String> normalize(Map<String, String> params) {
        return parse(params).addedTo(super.normalize(params));
    }

    @Override
    public List<Candidate> resolve(Map<String, String> params) {
        ServerCase load = parse(params);
        return super.resolve(params).stream()
                .map(candidate -> new Candidate(load.addedTo(candidate.params()), candidate.unavailable()))
                .toList();
    }
}
