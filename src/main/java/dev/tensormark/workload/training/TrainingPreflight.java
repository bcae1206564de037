package dev.tensormark.workload.training;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Values;
import dev.tensormark.common.facts.Availability;
import dev.tensormark.common.facts.Availability.Candidate;
import dev.tensormark.common.facts.Dependencies;
import dev.tensormark.common.facts.ForkNeeds;
import dev.tensormark.common.facts.Preflight;
import dev.tensormark.workload.Nd4jBackend;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Checks training cases against the user's files. */
public final class TrainingPreflight implements Preflight, Availability, Dependencies, ForkNeeds {
    private final Map<IdxFiles, Integer> counts = new HashMap<>();
    private final Map<String, IdxFiles> folders = new HashMap<>();

    @Override
    public Map<String, String> normalize(Map<String, String> params) {
        TrainingCase parsed = TrainingCase.parse(params);
        examples(parsed);
        return Values.only(params.keySet(), parsed.toParams());
    }

    /** JMH runs every task with the one folder, so that stays as it is. */
    @Override
    public Map<String, String> checkSingle(Map<String, String> params) {
        Map<String, String> checked = new TreeMap<>(normalize(params));
        checked.putAll(Values.only(Set.of("mnistDir"), params));
        return checked;
    }

    @Override
    public List<Candidate> resolve(Map<String, String> params) {
        TrainingCase parsed = TrainingCase.parse(params);
        String obstacle = Nd4jBackend.obstacle();
        return List.of(new Candidate(params, obstacle != null ? obstacle : parsed.obstacle(examples(parsed))));
    }

    @Override
    public double guessSecondsACall(Map<String, String> params) {
        TrainingCase parsed = TrainingCase.parse(params);
        boolean rnn = parsed.task() == Task.RNN;
        return parsed.epochs() * (parsed.loop() == Loop.DL4J ? (rnn ? 2 : 8) : (rnn ? 0.02 : 0.35));
    }

    @Override
    public Set<String> requirableNames() {
        return Set.of("dl4j");
    }

    @Override
    public Map<String, String> fileDigests() {
        Map<String, String> digests = new TreeMap<>();
        folders.forEach((folder, files) -> digests.put(folder, files.sha256()));
        return digests;
    }

    private int examples(TrainingCase parsed) {
        IdxFiles files = parsed.files();
        if (files == null) {
            return parsed.task() == Task.RNN ? GeneratedData.SEQUENCES : GeneratedData.IMAGES;
        }
        folders.put(requireNonNull(parsed.toParams().get("mnistDir")), files);
        return counts.computeIfAbsent(files, unread -> unread.read().labels().length);
    }

    /** The images are held as floats. */
    @Override
    public long guessBytes(Map<String, String> params) {
        return USUAL_BYTES + 8L * 28 * 28 * examples(TrainingCase.parse(params));
    }

    @Override
    public boolean sharesAFork(String parameter, Map<String, String> params) {
        return parameter.equals("loop") && TrainingCase.parse(params).loop() != Loop.DL4J;
    }
}
