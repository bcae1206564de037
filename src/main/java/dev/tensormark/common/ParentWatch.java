package dev.tensormark.common;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Ends this JVM when the process that started it dies, even by a kill that gave it no chance to clean up. */
public final class ParentWatch {
    private static final int STATUS = 143;
    private static final Duration GRACE = Duration.ofSeconds(15);
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private ParentWatch() {}

    /**
     * Standard input must be a pipe that the parent holds open and never writes to. Blocking on it costs a benchmark
     * nothing, where polling would add to its tail.
     *
     * @param tidyUp runs before the exit
     */
    public static void start(Runnable tidyUp) {
        if (STARTED.getAndSet(true)) {
            return;
        }
        Thread watcher = new Thread(() -> watch(tidyUp), "parent-watch");
        watcher.setDaemon(true);
        watcher.start();
        // The JVM delays its exit for a thread in native code, so the read is interrupted first.
        Runtime.getRuntime().addShutdownHook(new Thread(watcher::interrupt));
    }

    private static void watch(Runnable tidyUp) {
        try (FileChannel parent = new FileInputStream(FileDescriptor.in).getChannel()) {
            while (parent.read(ByteBuffer.allocate(1)) >= 0) {
                Thread.onSpinWait();
            }
        } catch (IOException interruptedAtExit) {
            return;
        }
        // An orderly exit deletes temporary files, but it must not be able to hang.
        CompletableFuture.delayedExecutor(GRACE.toSeconds(), TimeUnit.SECONDS)
                .execute(() -> Runtime.getRuntime().halt(STATUS));
        tidyUp.run();
        System.exit(STATUS);
    }
}
