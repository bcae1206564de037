package dev.tensormark.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.RunFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskForkTest {
    private static final Duration AMPLE = Duration.ofMinutes(5);

    @TempDir
    Path folder;

    @Test
    void theResultComesBackAndWhatIsPrintedGoesToTheLog() throws IOException {
        TaskFork.Reply<List<Long>> reply = launch(AMPLE, () -> {
            System.out.println("from the fork");
            return List.of(ProcessHandle.current().pid());
        });

        assertThat(reply.result())
                .hasSize(1)
                .doesNotContain(ProcessHandle.current().pid());
        assertThat(new RunFolder(folder).log()).content().contains("from the fork");
    }

    @Test
    void aRefusalKeepsItsReasonAndIsNotWorthRetrying() throws IOException {
        assertThat(launch(AMPLE, () -> {
                            throw new UnavailableException("No such device.");
                        })
                        .failure())
                .isEqualTo(new ForkOutcome.Unmeasured(CaseRecord.Status.UNAVAILABLE, "No such device.", false));
    }

    @Test
    void aForkThatIsKilledOrHangsIsWorthRetrying() throws IOException {
        assertThat(launch(AMPLE, () -> {
                            Runtime.getRuntime().halt(137);
                            return 0;
                        })
                        .failure())
                .matches(lost -> lost.mayPass() && lost.reason().contains("exit code 137"));
        assertThat(launch(Duration.ofMillis(300), () -> new CompletableFuture<>().join())
                        .failure())
                .matches(lost -> lost.mayPass() && lost.reason().contains("still running"));
    }

    private <T> TaskFork.Reply<T> launch(Duration limit, TaskFork.Task<T> task) throws IOException {
        try (ForkLauncher launcher = new ForkLauncher(new RunFolder(folder), null)) {
            return launcher.launch(task, limit);
        }
    }
}
