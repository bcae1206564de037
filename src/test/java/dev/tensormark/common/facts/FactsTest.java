package dev.tensormark.common.facts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FactsTest {
    @Test
    void aRecordComesBackFromItsStoredForm() {
        Map<String, Object> stored = Map.of("threads", 2, "output", "NaN", "maxDeviation", 0.5);
        InferenceFacts facts = InferenceFacts.of(stored);
        assertThat(facts.output()).isEqualTo(OutputFinding.NAN);
        assertThat(Facts.toMap(facts)).isEqualTo(stored);
    }

    @Test
    void anUnknownOrDamagedFactDoesNotHideTheOthers() {
        assertThat(Facts.toMap(InferenceFacts.of(Map.of(
                        "novel", 1, "threads", "many", "output", "odd", "device", List.of(), "precision", "f32"))))
                .isEqualTo(Map.of("precision", "f32"));
    }
}
