package dev.tensormark.measure.turns;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.testing.ChildJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class SuspenderTest {
    @Test
    void aProcessStandsStillUntilItIsResumed() throws Exception {
        Process sleeper = new ProcessBuilder("sleep", "600").start();
        Path stat = Path.of("/proc/" + sleeper.pid() + "/stat");
        try (Suspender suspender = new Suspender()) {
            assertThat(suspender.stop(List.of(sleeper.toHandle()))).isTrue();
            ChildJvm.await("it to stop", () -> Files.readString(stat).contains(") T"));

            suspender.resume();

            ChildJvm.await("it to go on", () -> Files.readString(stat).contains(") S"));
        } finally {
            sleeper.destroyForcibly();
        }
    }
}
