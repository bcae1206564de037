package dev.tensormark.run;

/**
 * Ends this JVM when the process that started it dies.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public final class ParentWatch {
    private ParentWatch() {}

    public static void start(Runnable tidyUp) {
        dev.tensormark.fork.ParentWatch.start(tidyUp);
    }
}
