package dev.tensormark.common;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.zeroturnaround.exec.ProcessExecutor;

/** Another program, run to its end or to a time limit, with these variables added to ours. A null value removes one. */
public record Program(List<String> command, Path folder, Duration limit, Map<String, @Nullable String> environment) {
    /** A daemon that the program started may hold its output open for ever. */
    private static final Duration LAST_OUTPUT = Duration.ofSeconds(2);

    /** In the working folder. */
    public Program(List<String> command, Duration limit) {
        this(command, Path.of("").toAbsolutePath(), limit, Map.of());
    }

    /**
     * Whether it exited with 0. Its standard input is empty.
     *
     * @throws IOException if it cannot start
     * @throws TimeoutException after killing it and all that it started
     */
    public boolean succeeds(OutputStream out, OutputStream err) throws IOException, TimeoutException {
        try {
            return new ProcessExecutor(command)
                            .directory(folder.toFile())
                            .environment(environment)
                            .redirectOutput(out)
                            .redirectError(err)
                            .redirectErrorStream(out == err)
                            .timeout(limit.toMillis(), TimeUnit.MILLISECONDS)
                            .closeTimeout(LAST_OUTPUT.toMillis(), TimeUnit.MILLISECONDS)
                            .stopper(Program::kill)
                            .execute()
                            .getExitValue()
                    == 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private static void kill(Process process) {
        List<ProcessHandle> started = process.descendants().toList();
        process.toHandle().destroyForcibly();
        started.forEach(ProcessHandle::destroyForcibly);
    }
}
