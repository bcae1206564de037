package dev.tensormark.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.testing.ChildJvm;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class ProgramTest {
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    @TempDir
    Path folder;

    @Test
    void itRunsInItsFolderWithNoInputAndKeepsWhatItPrints() throws Exception {
        assertThat(succeeds("cat; echo out; echo err >&2; : > made; exit 3", 60_000))
                .isFalse();
        assertThat(printed.toString(UTF_8)).isEqualTo("out\nerr\n");
        assertThat(folder.resolve("made")).exists();
        assertThat(succeeds("true", 60_000)).isTrue();
    }

    /** On a busy machine the limit can pass before the shell has started its child, so it grows until one has. */
    @Test
    void pastItsLimitItIsKilledWithWhatItStarted() throws Exception {
        Path started = folder.resolve("pid");
        for (long millis = 250; Files.notExists(started); millis *= 2) {
            long limit = millis;
            assertThatThrownBy(() -> succeeds("sleep 600 & echo $! > part; mv part pid; wait", limit))
                    .isInstanceOf(TimeoutException.class);
        }
        long pid = Long.parseLong(Files.readString(started).strip());

        ChildJvm.await(
                "its child to end",
                () -> ProcessHandle.of(pid).filter(ChildJvm::isRunning).isEmpty());
    }

    @Test
    void aDaemonThatItLeavesDoesNotHoldItUp() throws Exception {
        assertThat(succeeds("sleep 600 & echo $!; sleep 0.1", 60_000)).isTrue();
        ProcessHandle daemon = ProcessHandle.of(
                        Long.parseLong(printed.toString(UTF_8).strip()))
                .orElseThrow();
        assertThat(daemon.destroyForcibly()).isTrue();
    }

    private boolean succeeds(String script, long limitMillis) throws IOException, TimeoutException {
        return new Program(List.of("sh", "-c", script), folder, Duration.ofMillis(limitMillis), Map.of())
                .succeeds(printed, printed);
    }
}
