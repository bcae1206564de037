package dev.tensormark.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class FixtureFactsTest {
    @Test
    void keepsTheLargestDeviationOfAnyFork() {
        assertThat(FixtureFacts.merge(
                        Map.of("maxDeviation", 2e-7, "threads", 2), Map.of("maxDeviation", 1e-7, "threads", 2)))
                .isEqualTo(Map.of("maxDeviation", 2e-7, "threads", 2));
    }

    @Test
    void refusesForksThatRanDifferently() {
        assertThatThrownBy(() -> FixtureFacts.merge(Map.of("precision", "f32"), Map.of("precision", "bf16")))
                .hasMessageContaining("precision was f32 and then bf16");
    }
}
