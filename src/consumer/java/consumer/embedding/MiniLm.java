package consumer.embedding;

import dev.langchain4j.model.embedding.EmbeddingModel;
import dev.langchain4j.model.embedding.onnx.allminilml6v2.AllMiniLmL6V2EmbeddingModel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** all-MiniLM-L6-v2, as LangChain4j's jar holds and runs it. */
final class MiniLm {
    private MiniLm() {}

    static EmbeddingModel inLangChain4j() {
        // Its tokenizer would otherwise use the network.
        System.setProperty("ai.djl.offline", "true");
        System.setProperty("OPT_OUT_TRACKING", "true");
        System.setProperty("RUST_FLAVOR", "cpu");
        return new AllMiniLmL6V2EmbeddingModel();
    }

    static Path unpack(String resource, Path folder) throws IOException {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(resource)) {
            Files.copy(in, folder.resolve(resource));
        }
        return folder.resolve(resource);
    }

    /** Of two vectors of length 1. */
    static double cosine(float[] one, float[] other) {
        return IntStream.range(0, one.length)
                .mapToDouble(i -> one[i] * other[i])
                .sum();
    }
}
