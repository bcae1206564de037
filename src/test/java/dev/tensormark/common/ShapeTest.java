package dev.tensormark.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShapeTest {
    @ParameterizedTest
    @ValueSource(strings = {"63x257", " 63 X 257 ", "63×257", "(63, 257)", "[63,257]", "(63,257,)", "63,257"})
    void readsEverySpelling(String text) {
        assertThat(Shape.parse(text)).isEqualTo(Shape.of(63, 257)).hasToString("63x257");
    }

    @Test
    void readsATupleOfOne() {
        assertThat(Shape.parse("(1,)")).isEqualTo(Shape.of(1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "63x",
                "x257",
                "",
                "()",
                "0x257",
                "-1x257",
                "6.3x257",
                "63 257",
                "9999999999x1",
                "1x1x1x1x1x1x1x1x1"
            })
    void refusesWhatIsNoShape(String text) {
        assertThatThrownBy(() -> Shape.parse(text))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("63x257");
    }

    @ParameterizedTest
    @ValueSource(strings = {"(63", " 257)", "[63", ")"})
    void explainsAFragmentThatJmhCutOff(String text) {
        assertThatThrownBy(() -> Shape.parse(text)).hasMessageContainingAll("commas", "shape=63x257");
    }

    @Test
    void anOverflowingCountStaysLarge() {
        assertThat(Shape.of(1L << 32, 1L << 32).elements()).isEqualTo(Long.MAX_VALUE);
    }
}
