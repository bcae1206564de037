package dev.tensormark.serve.graph;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import onnx.Onnx.ModelProto;

/** A small text model and its tokenizer. The words are the letters a to h, with the ids 1 to 8. */
public final class TextModels {
    private static final int WORDS = 9;

    private TextModels() {}

    /**
     * A token with the id i gives {@code (i + s, 1 + n)}, where s is the sum of its text's ids and n their number.
     *
     * @param readsMask false for a model that counts padding too
     */
    public static ModelProto summing(String axes, boolean readsMask) {
        float[] table = new float[2 * WORDS];
        for (int id = 0; id < WORDS; id++) {
            table[2 * id] = id;
            table[2 * id + 1] = 1;
        }
        OnnxGraph graph = new OnnxGraph();
        String tokens = graph.node("Gather", Map.of(), graph.floats("table", table, WORDS, 2), "input_ids");
        String mask = graph.node(
                "Unsqueeze", Map.of(), graph.node("Cast", Map.of("to", 1), "attention_mask"), graph.longs("last", 2));
        String sum = graph.node(
                "ReduceSum",
                Map.of(),
                readsMask ? graph.node("Mul", Map.of(), tokens, mask) : tokens,
                graph.longs("along", 1));
        graph.node(
                "MatMul",
                Map.of(),
                graph.node("Add", Map.of(), tokens, sum),
                graph.floats("same", new float[] {1, 0, 0, 1}, 2, 2));
        return TestModels.model(
                graph,
                List.of(TestModels.port("input_ids:int64:" + axes), TestModels.port("attention_mask:int64:" + axes)),
                TestModels.port("hidden:float32:" + axes + ",2"));
    }

    /** Writes the model with a free batch and length, and {@code tokenizer.json} beside it. */
    public static Path write(Path folder) throws IOException {
        Files.writeString(folder.resolve("tokenizer.json"), """
                {"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"},
                 "model": {"type": "WordLevel", "unk_token": "?",
                           "vocab": {"?": 0, "a": 1, "b": 2, "c": 3, "d": 4, "e": 5, "f": 6, "g": 7, "h": 8, "z": 99}}}
                """);
        return TestModels.write(folder, summing("batch,tokens", true));
    }
}
