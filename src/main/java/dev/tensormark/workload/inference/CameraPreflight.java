package dev.tensormark.workload.inference;

import dev.tensormark.common.facts.EngineRecipe;
import dev.tensormark.common.facts.Preflight;
import dev.tensormark.workload.inference.input.CameraCase;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks the cases of the capacity benchmark, which are inference cases with cameras and streams. */
public final class CameraPreflight implements Preflight {
    private final InferencePreflight inference = new InferencePreflight();

    public CameraPreflight() {}

    @Override
    public Map<String, String> fit(Map<String, String> params, Set<String> chosen) {
        return CameraCase.parse(params).addedTo(inference.fit(params, chosen));
    }

    @Override
    public Map<String, String> normalize(Map<String, String> params) {
        return CameraCase.parse(params).addedTo(inference.normalize(params));
    }

    @Override
    public Map<String, String> checkSingle(Map<String, String> params) {
        return CameraCase.parse(params).addedTo(inference.checkSingle(params));
    }

    @Override
    public List<Candidate> resolve(Map<String, String> params) {
        return inference.resolve(params).stream()
                .map(one -> new Candidate(CameraCase.parse(params).addedTo(one.params()), one.unavailable()))
                .toList();
    }

    @Override
    public Set<String> requirableNames() {
        return inference.requirableNames();
    }

    @Override
    public Map<String, String> libraryVersions() {
        return inference.libraryVersions();
    }

    @Override
    public Map<String, String> fileDigests() {
        return inference.fileDigests();
    }

    @Override
    public List<String> contrast(Map<String, String> base, Map<String, String> next) {
        return inference.contrast(base, next);
    }

    @Override
    public Optional<EngineRecipe> recipe(Map<String, String> params) {
        return inference.recipe(params);
    }
}
