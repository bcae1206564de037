package dev.tensormark.measure;

import dev.tensormark.agent.BoundedLog;
import dev.tensormark.common.Quantities;
import dev.tensormark.common.Scratch;
import dev.tensormark.result.Load;
import dev.tensormark.result.RunFolder;
import java.io.IOException;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.commons.lang3.SystemUtils;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;

/** A fork for work that keeps its own time, and so needs no JMH. The task goes in and its reply comes back as serialized objects. */
public final class TaskFork {
    private TaskFork() {}

    /** Runs in the fork. Its result must be serializable too. */
    public interface Task<T> extends Serializable {
        T run();
    }

    /** Holds either a result, with the machine's other load during the task, or a failure. */
    public record Reply<T>(@Nullable T result, @Nullable Load load, ForkOutcome.@Nullable Unmeasured failure)
            implements Serializable {}

    /** The fork's entry. It reads a task from the first file, and writes the reply to the second. */
    public static void main(String[] files) throws IOException {
        ParentWatch.start(() -> Scratch.delete(Path.of(SystemUtils.JAVA_IO_TMPDIR)));
        Task<?> task = SerializationUtils.deserialize(Files.readAllBytes(Path.of(files[0])));
        LoadMeter meter = new LoadMeter();
        Reply<?> reply;
        try {
            meter.sample();
            Object result = task.run();
            meter.sample();
            reply = new Reply<>(result, meter.take(), null);
        } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
            e.printStackTrace();
            reply = new Reply<>(null, null, ForkOutcome.Unmeasured.of(new RunnerException(e), ""));
        }
        Files.write(Path.of(files[1]), SerializationUtils.serialize(reply));
    }

    /** Starts the fork with this JVM's options, as JMH would, and adds what it prints to the folder's log. */
    static <T> Reply<T> launch(
            Task<T> task, Duration limit, Path scratch, RunFolder folder, ScheduledExecutorService timer)
            throws IOException {
        Path exchange = Files.createTempDirectory(scratch, "task-");
        Path request = Files.write(exchange.resolve("request"), SerializationUtils.serialize(task));
        Path reply = exchange.resolve("reply");
        List<String> command = new ArrayList<>();
        command.add(Path.of(SystemUtils.JAVA_HOME, "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(ForkLauncher.housekeeping(scratch, folder.path()));
        command.addAll(List.of(
                "-cp", SystemUtils.JAVA_CLASS_PATH, TaskFork.class.getName(), request.toString(), reply.toString()));

        Process fork = new ProcessBuilder(command).redirectErrorStream(true).start();
        Future<?> deadline = timer.schedule(fork.toHandle()::destroyForcibly, limit.toMillis(), TimeUnit.MILLISECONDS);
        BoundedLog log = new BoundedLog();
        fork.getInputStream().transferTo(log);
        int status = fork.onExit().join().exitValue();
        boolean hung = !deadline.cancel(false);
        folder.appendToLog(log.toString());

        if (status == 0) {
            return SerializationUtils.deserialize(Files.readAllBytes(reply));
        }
        return new Reply<>(
                null,
                null,
                hung
                        ? ForkOutcome.Unmeasured.cutShort(
                                "The fork was still running after " + Quantities.format(limit) + " and was killed.")
                        : ForkOutcome.Unmeasured.of(
                                new RunnerException("Forked VM failed with exit code " + status), log.toString()));
    }
}
