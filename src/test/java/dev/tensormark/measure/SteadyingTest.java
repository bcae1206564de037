package dev.tensormark.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.agent.JvmFlags;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SteadyingTest {
    private static final List<String> ALL = List.of(JvmFlags.PRE_TOUCH, JvmFlags.SCALING);
    private static final Steadying.Jvm PLAIN = new Steadying.Jvm(ALL, List.of());

    @ParameterizedTest
    @CsvSource({
        "-Dsize=3, true, true",
        "-Xmx64m, false, true",
        "-XX:MaxRAMPercentage=50, false, true",
        "-XX:-AlwaysPreTouch, false, true",
        "-XX:TieredStopAtLevel=1, true, false",
        "-Xint, true, false",
        "@options.txt, false, false"
    })
    void whatOneSideSetsItselfIsAddedToNeither(String option, boolean heap, boolean compiler) {
        List<String> added = Steadying.of(List.of(PLAIN, new Steadying.Jvm(ALL, List.of(option))), List.of())
                .options(0, 0);

        assertThat(added.contains("-Xms256m")).isEqualTo(heap);
        assertThat(added.contains("-Xbatch")).isEqualTo(compiler);
    }

    @Test
    void aJvmWithoutTheFlagsGetsNone() {
        Steadying steadying = Steadying.of(List.of(PLAIN, new Steadying.Jvm(List.of(), List.of())), List.of());

        assertThat(steadying.options(0, 0)).isEmpty();
        assertThat(steadying.note(0)).isEmpty();
    }

    @Test
    void theHeapFollowsWhatIsAliveAndHasNoMaximum() {
        assertThat(Steadying.of(List.of(PLAIN), List.of()).options(1, 100L << 20))
                .contains("-Xms512m")
                .noneMatch(option -> option.startsWith("-Xmx"));
    }

    @Test
    void aRunGetsTheHeapAlone() {
        assertThat(Steadying.ofOwnHeap(List.of(), 0)).contains("-Xms256m").doesNotContain("-Xbatch");
        assertThat(Steadying.ofOwnHeap(List.of("-Xmx1g"), 0)).isEmpty();
    }
}
