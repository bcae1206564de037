package dev.tensormark.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(OS.WINDOWS)
class QuietTest {
    @ParameterizedTest
    @CsvSource({"read line, 60000, true", "while :; do :; done, 100, false"})
    void onlyAProcessThatWaitsIsQuiet(String script, long limitMillis, boolean quiet) throws IOException {
        Process process = new ProcessBuilder("sh", "-c", "echo; " + script).start();
        try {
            assertThat(process.getInputStream().read()).isEqualTo('\n');
            assertThat(Quiet.await(List.of(process.toHandle()), Duration.ofMillis(limitMillis)))
                    .isEqualTo(quiet);
        } finally {
            process.destroyForcibly().onExit().join();
        }
        assertThat(Quiet.await(List.of(process.toHandle()), Duration.ZERO)).isTrue();
    }
}
