package dev.tensormark.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.measure.turns.FakeSide;
import dev.tensormark.project.Side;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SteadyingTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "-Dnote=-Xmx1g, true, true",
        "-XX:+UseParallelGC, true, true",
        "-Xmx65m, false, true",
        "-mx128m, false, true",
        "-Xmn16m, false, true",
        "-XX:MaxRAMPercentage=50, false, true",
        "-XX:-AlwaysPreTouch, false, true",
        "-XX:TieredStopAtLevel=1, true, false",
        "-Xbatch, true, false",
        "-Xint, true, false",
        "@options.txt, false, true",
        "-XX:+NoSuchFlag, false, false"
    })
    void whatOneSideSetsItselfIsAddedToNeither(String option, boolean heap, boolean compiler) throws IOException {
        Files.writeString(folder.resolve("options.txt"), "-ms32m");

        List<String> added = Steadying.of(List.of(FakeSide.HOTSPOT, flags(List.of(option), Map.of())))
                .options(0);

        assertThat(added.contains("-Xms256m")).isEqualTo(heap);
        assertThat(added.contains("-Xbatch")).isEqualTo(compiler);
    }

    @ParameterizedTest
    @ValueSource(strings = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"})
    void aVariableSetsAFlagToo(String variable) {
        Steadying steadying = Steadying.of(List.of(flags(List.of(), Map.of(variable, "-Xmx128m"))));

        assertThat(steadying.heap()).isFalse();
        assertThat(steadying.compiler()).isTrue();
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void java8ShowsWhatIsSetOnlyByItsValues() throws IOException {
        Path java = Files.writeString(folder.resolve("java"), """
                #!/bin/sh
                echo '     bool AlwaysPreTouch       = false       {product}'
                echo '    ccstr ErrorFile            =             {product}'
                echo "    uintx MaxHeapSize         := ${#1}       {product}"
                """);
        java.toFile().setExecutable(true);

        assertThat(JvmFlags.of(java, List.of("-mx128m"), folder, Map.of()).chosen())
                .containsExactly("MaxHeapSize");
        assertThat(Steadying.of(List.of(JvmFlags.of(java, List.of(), folder, Map.of())))
                        .heap())
                .isTrue();
    }

    @Test
    void aJvmWithoutTheFlagsGetsNone() {
        Steadying steadying = Steadying.of(List.of(FakeSide.HOTSPOT, JvmFlags.NONE));

        assertThat(steadying.options(0)).isEmpty();
        assertThat(steadying.reported()).isEmpty();
    }

    @Test
    void theHeapOfARunFollowsWhatIsAliveAndHasNoMaximum() {
        assertThat(Steadying.ofOwnHeap(List.of(), 100L << 20))
                .contains("-Xms512m")
                .noneMatch(option -> option.startsWith("-Xmx"));
    }

    @Test
    void aRunGetsTheHeapAlone() {
        assertThat(Steadying.ofOwnHeap(List.of(), 0)).contains("-Xms256m").doesNotContain("-Xbatch");
        assertThat(Steadying.ofOwnHeap(List.of("-mx1g"), 0)).isEmpty();
    }

    private JvmFlags flags(List<String> options, Map<String, String> variables) {
        return JvmFlags.of(Side.ofThisJar().java(), options, folder, variables);
    }
}
