package dev.tensormark.bench;

import dev.tensormark.common.facts.Availability;
import dev.tensormark.common.facts.Availability.Candidate;
import dev.tensormark.common.facts.Dependencies;
import dev.tensormark.common.facts.ForkNeeds;
import dev.tensormark.common.facts.Preflight;
import dev.tensormark.workload.inference.CameraPreflight;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Checks a load file, and that each of its models can run here. */
public final class BoxPreflight implements Preflight, Availability, Dependencies, ForkNeeds {
    private final CameraPreflight models = new CameraPreflight();
    private final Map<String, String> digests = new TreeMap<>();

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
    public Duration setUpTime(Map<String, String> params) {
        return BoxCase.parse(params).paced();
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
