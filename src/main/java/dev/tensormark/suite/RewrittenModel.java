package dev.tensormark.suite;

import dev.tensormark.common.Scratch;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.common.facts.OutputRuling;
import dev.tensormark.gate.OutputReason;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.rewrite.Optimized;
import dev.tensormark.workload.inference.Inference;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A rewritten model that is not yet written, and what the check of its output found. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and a copy could take gigabytes.
record RewrittenModel(Optimized optimized, byte[] content, Map<String, Object> facts) {
    /** In a model of a few weights, the nodes that quantize weigh more than what they save. */
    private static final int BYTES_FOR_NODES = 4096;

    /** The parameters are those of the case to check with, whose model is the original. */
    static RewrittenModel of(ModelFile original, Optimized.Choices choices, Map<String, String> params)
            throws IOException {
        Optimized optimized = Optimized.of(original, choices);
        long growth = optimized.model().getSerializedSize() - original.bytes();
        if (growth > BYTES_FOR_NODES) {
            throw new UnavailableException("The file would grow by " + (growth >> 10)
                    + " KiB, since its weights are small or computed. Nothing was written.");
        }
        boolean unchanged = !choices.int8()
                && optimized.unlisted().isEmpty()
                && original.weightFiles().isEmpty();
        byte[] content = growth > 0 && unchanged
                ? Files.readAllBytes(original.file())
                : optimized.model().toByteArray();
        try (Scratch scratch = new Scratch()) {
            Map<String, String> against = new TreeMap<>(params);
            against.put(
                    "reference",
                    against.put(
                            "model",
                            Files.write(scratch.path().resolve("candidate.onnx"), content)
                                    .toString()));
            try (Inference inference = Inference.prepare(against)) {
                inference.load();
                return new RewrittenModel(optimized, content, inference.check());
            }
        }
    }

    /** The outputs that keep it from being written. */
    List<OutputReason> objections(AccuracyLimit limit) {
        AccuracyLimit usual = AccuracyLimit.ofShare(
                AccuracyLimit.usualShare(InferenceFacts.of(facts).precision()));
        List<OutputRuling> rulings = limit.judge(facts);
        // With no limit of the user's, an output that is past the usual one fails.
        List<OutputRuling> binding = limit.equals(AccuracyLimit.NONE) ? usual.judge(facts) : rulings;
        return IntStream.range(0, rulings.size())
                .filter(output -> !rulings.get(output).isCleared())
                .mapToObj(output -> new OutputReason(binding.get(output)))
                .toList();
    }

    /** Whether writing it would lose nothing that cannot be made again. */
    boolean canReplace(Path file, ModelFile original) throws IOException {
        return Optimized.isIn(file, original)
                || (Files.size(file) == content.length && Arrays.equals(Files.readAllBytes(file), content));
    }
}
