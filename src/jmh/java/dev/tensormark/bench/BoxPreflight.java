package dev.tensormark.bench;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.workload.Preflight;
import dev.tensormark.workload.inference.CameraPreflight;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apiguardian.api.API;

/** Checks a load file, and that each of its models can run here. */
@API(status = INTERNAL)
public final class BoxPreflight implements Preflight {
    private final CameraPreflight models = new CameraPreflight();
    private final Map<String, String> digests = new TreeMap<>();

    public BoxPreflight() {}

    @Override
    public Map<String, String> normalize(Map<String, String> params) {
        BoxCase settings = BoxCase.parse(params);
        settings.facts()
                .values()
                .forEach(digest -> digests.put(settings.toParams().get("load"), digest.toString()));
        return settings.toParams();
    }

    @Override
    public List<Candidate> resolve(Map<String, String> params) {
        return List.of(new Candidate(
                params,
                BoxCase.parse(params).models().stream()
                        .flatMap(model -> models.resolve(model.params()).stream())
                        .map(Candidate::unavailable)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null)));
    }

    @Override
    public Map<String, String> libraryVersions() {
        return models.libraryVersions();
    }

    @Override
    public Map<String, String> fileDigests() {
        Map<String, String> all = new TreeMap<>(models.fileDigests());
        all.putAll(digests);
        return all;
    }
}
