package consumer.library;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tensormark.workload.inference.Inference;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EnginesTest {
    @Test
    void theBuiltInModelRuns() {
        try (Inference inference = Inference.prepare(Map.of("engine", "onnxruntime", "batch", "2"))) {
            inference.load();
            assertEquals("agrees", inference.check().get("output"));
            assertEquals(1, inference.call());
        }
    }
}
