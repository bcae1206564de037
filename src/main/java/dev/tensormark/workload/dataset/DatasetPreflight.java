package dev.tensormark.workload.dataset;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Digests;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.common.facts.Availability;
import dev.tensormark.common.facts.Availability.Candidate;
import dev.tensormark.common.facts.Dependencies;
import dev.tensormark.common.facts.ForkNeeds;
import dev.tensormark.common.facts.Preflight;
import dev.tensormark.serve.text.TokenizerFiles;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.lang3.math.NumberUtils;

/** Checks dataset cases against the user's files, without reading their rows. */
public final class DatasetPreflight implements Preflight, Availability, Dependencies, ForkNeeds {
    private final Map<Path, Shards> files = new HashMap<>();
    private final Map<String, Path> tokenizers = new HashMap<>();

    @Override
    public Map<String, String> normalize(Map<String, String> params) {
        DatasetCase parsed = DatasetCase.parse(params);
        if (!GeneratedTokenizer.isNamedBy(parsed.tokenizer())) {
            tokenizers.computeIfAbsent(parsed.tokenizer(), name -> TokenizerFiles.locate(name, System.getenv()));
        }
        Path file = parsed.file();
        long rows = file == null
                ? parsed.rows()
                : files.computeIfAbsent(file, Shards::at).rows();
        if (rows == 0) {
            throw new BadInputException(file + " has no rows, so there is nothing to time. Give another file.");
        }
        return Values.only(params.keySet(), parsed.toParams(rows));
    }

    @Override
    public List<Candidate> resolve(Map<String, String> params) {
        DatasetCase parsed = DatasetCase.parse(params);
        String obstacle = parsed.format().obstacle();
        if (obstacle == null && parsed.file() != null) {
            obstacle = parsed.lackIn(
                    files.computeIfAbsent(parsed.file(), Shards::at).schema(), params.containsKey("tokenizer"));
        }
        return List.of(new Candidate(params, obstacle));
    }

    /** Only tokenizing outlasts an iteration. */
    @Override
    public double guessSecondsACall(Map<String, String> params) {
        return params.containsKey("tokenizer") ? NumberUtils.toLong(params.get("rows")) * 2e-5 : 0;
    }

    @Override
    public Set<String> requirableNames() {
        return Set.of("nd4j", "pytorch", "tensorflow");
    }

    @Override
    public Map<String, String> fileDigests() {
        Map<String, String> digests = new TreeMap<>();
        files.forEach((path, shards) -> digests.put(UserPaths.withoutHome(path.toString()), shards.sha256()));
        tokenizers.forEach((name, file) -> digests.put(name, Digests.sha256(file)));
        return digests;
    }
}
