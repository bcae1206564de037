package dev.tensormark.suite;

import static java.util.stream.Collectors.joining;

import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.common.facts.OutputFinding;
import dev.tensormark.gate.CaseReason;
import dev.tensormark.gate.Finding;
import dev.tensormark.result.CaseId;
import dev.tensormark.stats.Digits;
import dev.tensormark.workload.inference.Inference;
import dev.tensormark.workload.inference.model.ModelFile;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * How a new model's outputs compare with an old one's, both in f32 on the CPU.
 *
 * @param callSeconds of the new model; 0 if the two cannot be timed against each other, or need not be
 */
record OutputChange(Finding finding, double callSeconds) {
    private static final double ROUNDING = 1e-3;
    private static final int TIMED_CALLS = 5;
    private static final CaseId ID = new CaseId("outputs", "sample", 1, Map.of());

    /** Empty if the files leave it open, so that the models must run. */
    static Optional<OutputChange> byTheFiles(ModelFile old, ModelFile next) {
        if (old.sha256().equals(next.sha256())) {
            return Optional.of(of(CaseReason.Plain.SAME_MODEL_FILES, 0));
        }
        return ports(old).equals(ports(next))
                ? Optional.empty()
                : Optional.of(of(new CaseReason.PortsChanged(ports(old), ports(next)), 0));
    }

    /** The parameters are those of the new model's case. */
    static OutputChange byRunning(String old, Map<String, String> params, AccuracyLimit limit) {
        Map<String, String> plain = new TreeMap<>(params);
        plain.keySet().removeAll(Set.of("device", "precision", "options"));
        plain.put("reference", old);
        try (Inference inference = Inference.prepare(plain)) {
            inference.load();
            Map<String, Object> facts = inference.check();
            long start = System.nanoTime();
            IntStream.range(0, TIMED_CALLS).forEach(call -> inference.call());
            double seconds = (System.nanoTime() - start) / 1e9 / TIMED_CALLS;
            InferenceFacts found = InferenceFacts.of(facts);
            String figures = (found.minScore() == null ? "" : "Score: " + Digits.plain(found.minScore(), 4) + ". ")
                    + "Against the old model, on "
                    + (AccuracyFacts.isFromGeneratedInput(facts) ? "generated input" : found.inputs()) + ": "
                    + StringUtils.abbreviate(StringUtils.join(AccuracyFacts.outputs(facts), ", "), 300) + ". "
                    + Objects.toString(found.outputNote(), "");
            Optional<String> objection = limit.forACase(true, ROUNDING).objection(facts);
            if (objection.isEmpty()) {
                return of(new CaseReason.OutputsAgree(figures.strip()), seconds);
            }
            return limit.equals(AccuracyLimit.NONE) && found.output() != OutputFinding.NAN
                    ? of(new CaseReason.OutputsNotJudged(figures.strip()), seconds)
                    : of(
                            new CaseReason.OutputsDiffer(
                                    objection.get(), found.output() == OutputFinding.NAN ? "" : figures),
                            seconds);
        }
    }

    private static OutputChange of(CaseReason reason, double callSeconds) {
        return new OutputChange(Finding.blank(ID, reason, 0), callSeconds);
    }

    /** A free axis's name is no part of what a caller sees. */
    private static String ports(ModelFile model) {
        return Stream.of(model.inputs(), model.outputs())
                .map(ports -> ports.stream()
                        .map(port -> port.name() + " " + port.typeName()
                                + (port.axes() == null
                                        ? ""
                                        : port.axes().stream()
                                                .map(axis -> axis.isFree() ? "?" : axis.toString())
                                                .collect(joining("x", " [", "]"))))
                        .sorted()
                        .collect(joining(", ")))
                .collect(joining(" to "));
    }
}
