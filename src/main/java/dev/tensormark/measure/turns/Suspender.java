package dev.tensormark.measure.turns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.List;
import org.apache.commons.lang3.SystemUtils;
import org.jspecify.annotations.Nullable;

/**
 * Stops and continues processes. Java cannot send those signals, and starting {@code kill} takes a good part of a turn, so one
 * shell sends them all. It also continues the processes when this JVM dies, since a stopped process cannot end itself.
 */
final class Suspender implements AutoCloseable {
    private static final String SCRIPT = """
            trap '' HUP INT PIPE TERM
            while read -r signal ids; do kill -s "$signal" $ids; latest=$ids; echo; done
            kill -s CONT $latest""";

    private @Nullable Process shell;
    private List<ProcessHandle> stopped = List.of();

    /** False where the system has no such signal. */
    boolean stop(List<ProcessHandle> processes) {
        if (SystemUtils.IS_OS_WINDOWS || !send("STOP", processes)) {
            return false;
        }
        stopped = processes;
        return true;
    }

    void resume() {
        if (!stopped.isEmpty()) {
            send("CONT", stopped);
            stopped = List.of();
        }
    }

    private boolean send(String signal, List<ProcessHandle> processes) {
        try {
            if (shell == null) {
                shell = new ProcessBuilder("sh", "-c", SCRIPT)
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start();
            }
            String ids = processes.stream().map(process -> " " + process.pid()).collect(joining());
            shell.getOutputStream().write((signal + ids + "\n").getBytes(UTF_8));
            shell.getOutputStream().flush();
            return shell.getInputStream().read() >= 0;
        } catch (IOException noShell) {
            return false;
        }
    }

    @Override
    public void close() {
        if (shell != null) {
            shell.destroyForcibly().onExit().join();
        }
    }
}
