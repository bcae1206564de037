package dev.tensormark.suite;

import static java.util.stream.Collectors.joining;

import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.gate.CaseReason;
import dev.tensormark.gate.Finding;
import dev.tensormark.gate.OutputReason;
import dev.tensormark.result.CaseId;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.workload.inference.Inference;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a new model's outputs compare with an old one's, both in f32 on the CPU.
 *
 * @param findings one for each output, or one for all if the files settle it
 * @param callSeconds of the new model; 0 if it was not timed
 */
record OutputChange(List<Finding> findings, double callSeconds) {
    private static final int TIMED_CALLS = 5;

    /** Empty if the files leave it open, so that the models must run. */
    static Optional<OutputChange> byTheFiles(ModelFile old, ModelFile next) {
        if (old.sha256().equals(next.sha256())) {
            return Optional.of(ofAll(CaseReason.Plain.SAME_MODEL_FILES));
        }
        return ports(old).equals(ports(next))
                ? Optional.empty()
                : Optional.of(ofAll(new CaseReason.PortsChanged(ports(old), ports(next))));
    }

    /** The parameters are those of the new model's case. */
    static OutputChange byRunning(
            String old, ModelFile next, Map<String, String> params, AccuracyLimit limit, boolean timed) {
        Map<String, String> plain = new TreeMap<>(params);
        plain.keySet().removeAll(Set.of("device", "precision", "options"));
        plain.put("reference", old);
        if (!next.inputs().stream().allMatch(Port::isFixed)) {
            // The reference leaves them free too, and fixed axes can change how an engine optimizes the graph.
            plain.put("shapes", "dynamic");
        }
        try (Inference inference = Inference.prepare(plain)) {
            inference.load();
            List<OutputReason> outputs = OutputReason.of(limit.judge(inference.check(), AccuracyLimit.ROUNDING));
            long start = System.nanoTime();
            IntStream.range(0, timed ? TIMED_CALLS : 0).forEach(call -> inference.call());
            return new OutputChange(
                    outputs.stream()
                            .map(output -> finding(
                                    new CaseReason.OfAnOutput(output),
                                    Map.of("output", output.ruling().output().name())))
                            .toList(),
                    timed ? (System.nanoTime() - start) / 1e9 / TIMED_CALLS : 0);
        }
    }

    private static OutputChange ofAll(CaseReason reason) {
        return new OutputChange(List.of(finding(reason, Map.of())), 0);
    }

    private static Finding finding(CaseReason reason, Map<String, String> params) {
        return Finding.blank(new CaseId("outputs", "sample", 1, params), reason, 0);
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
