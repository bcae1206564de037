package dev.tensormark.run;

import dev.tensormark.result.RunFolder;
import dev.tensormark.result.RunRecord;
import java.io.IOException;
import java.util.function.Consumer;

/**
 * Measures a run's pending cases.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public final class Run {
    private Run() {}

    public static RunRecord start(
            RunRecord plan, Destination destination, Interruption interruption, Consumer<String> progress)
            throws IOException {
        return RunLoop.start(plan, destination, interruption.moved, progress);
    }

    public static RunRecord resume(
            RunRecord stored, RunFolder folder, Interruption interruption, Consumer<String> progress)
            throws IOException {
        return RunLoop.resume(stored, folder, interruption.moved, progress);
    }
}
