package dev.tensormark.common;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.lang3.SerializationUtils;

/** Runs a job of ours in a JVM of its own, where it can crash or be killed. The job and its replies travel as serialized objects. */
public final class SecondJvm {
    private static final String JOB = "job";
    private static final String REPLY = "reply";

    private SecondJvm() {}

    /** It may reply any number of times. The latest reply stands, even if the JVM is killed afterwards. */
    public interface Job<T extends Serializable> extends Serializable {
        void run(Consumer<T> reply);
    }

    public record Ending<T>(Optional<T> reply, int exitStatus, boolean timedOut) {}

    /** Kills the JVM at the limit, and deletes its temporary files however it ends. */
    public static <T extends Serializable> Ending<T> run(Jvm jvm, Job<T> job, Duration limit, OutputStream printed)
            throws IOException {
        try (Scratch scratch = new Scratch()) {
            Files.write(scratch.path().resolve(JOB), SerializationUtils.serialize(job));
            Process process = jvm.with(List.of("-Djava.io.tmpdir=" + scratch.path()))
                    .running(SecondJvm.class, List.of(scratch.path().toString()))
                    .redirectErrorStream(true)
                    .start();
            CompletableFuture<Boolean> timedOut = process.onExit()
                    .orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS)
                    .handle((ended, timeout) ->
                            timeout != null && process.toHandle().destroyForcibly());
            process.getInputStream().transferTo(printed);
            int status = process.onExit().join().exitValue();
            Path reply = scratch.path().resolve(REPLY);
            return new Ending<>(
                    Files.exists(reply)
                            ? Optional.of(SerializationUtils.deserialize(Files.readAllBytes(reply)))
                            : Optional.empty(),
                    status,
                    timedOut.join());
        }
    }

    /** The second JVM's entry. The argument is the folder of the job and its reply. */
    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        ParentWatch.start(() -> Scratch.delete(folder));
        Job<Serializable> job = SerializationUtils.deserialize(Files.readAllBytes(folder.resolve(JOB)));
        job.run(reply -> {
            try {
                AtomicFiles.write(folder.resolve(REPLY), SerializationUtils.serialize(reply));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
