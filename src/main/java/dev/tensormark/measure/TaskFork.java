package dev.tensormark.measure;

import dev.tensormark.agent.BoundedLog;
import dev.tensormark.common.Jvm;
import dev.tensormark.common.Quantities;
import dev.tensormark.common.SecondJvm;
import dev.tensormark.result.Load;
import dev.tensormark.result.RunFolder;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;

/** A fork for work that keeps its own time, and so needs no JMH. */
public final class TaskFork {
    private TaskFork() {}

    /** Runs in the fork. Its result must be serializable too. */
    public interface Task<T> extends Serializable {
        T run();
    }

    /** Holds either a result, with the machine's other load during the task, or a failure. */
    public record Reply<T>(@Nullable T result, @Nullable Load load, ForkOutcome.@Nullable Unmeasured failure)
            implements Serializable {}

    /** Starts the fork with this JVM's options, as JMH would, and adds what it prints to the folder's log. */
    static <T> Reply<T> launch(Task<T> task, Duration limit, RunFolder folder) throws IOException {
        BoundedLog log = new BoundedLog();
        SecondJvm.Ending<Reply<T>> ending = SecondJvm.run(
                Jvm.likeThisOne().with(List.of(ForkLauncher.crashLogsIn(folder.path()))),
                reply -> reply.accept(metered(task)),
                limit,
                log);
        folder.appendToLog(log.toString());
        if (ending.exitStatus() == 0 && ending.reply().isPresent()) {
            return ending.reply().get();
        }
        return new Reply<>(
                null,
                null,
                ending.timedOut()
                        ? ForkOutcome.Unmeasured.cutShort(
                                "The fork was still running after " + Quantities.format(limit) + " and was killed.")
                        : ForkOutcome.Unmeasured.of(
                                new RunnerException("Forked VM failed with exit code " + ending.exitStatus()),
                                log.toString()));
    }

    private static <T> Reply<T> metered(Task<T> task) {
        LoadMeter meter = new LoadMeter();
        try {
            meter.sample();
            T result = task.run();
            meter.sample();
            return new Reply<>(result, meter.take(), null);
        } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
            e.printStackTrace();
            return new Reply<>(null, null, ForkOutcome.Unmeasured.of(new RunnerException(e), ""));
        }
    }
}
