package dev.tensormark.stats;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DigitsTest {
    @ParameterizedTest
    @CsvSource({
        "123.4, 2, 120",
        "0.0000681, 2, 0.000068",
        "1234.5, 3, 1230",
        "14.06, 3, 14.1",
        "3.0, 2, 3",
        "0, 2, 0",
        "Infinity, 2, Infinity"
    })
    void noNumberHasAnExponent(double value, int digits, String expected) {
        assertThat(Digits.plain(value, digits)).isEqualTo(expected);
    }
}
