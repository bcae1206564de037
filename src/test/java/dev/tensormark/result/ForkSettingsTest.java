package dev.tensormark.result;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForkSettingsTest {
    @ParameterizedTest
    @CsvSource({"662, 1, 800", "662, 40, 7282", "662, 500, 15000", "0, 500, 800"})
    void laterForksGetTheTimeThatTheSamplesNeedUpToAMinute(int samples, double callMillis, long iterationMillis) {
        assertThat(new ForkSettings(3, 1, 300, 2, 800, 1, List.of(), List.of(), List.of(), samples)
                        .iterationMillisFor(callMillis))
                .isEqualTo(iterationMillis);
    }
}
