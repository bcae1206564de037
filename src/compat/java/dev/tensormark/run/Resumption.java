package dev.tensormark.run;

import dev.tensormark.result.RunFolder;
import dev.tensormark.result.RunRecord;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a stored run may go on.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public final class Resumption {
    private Resumption() {}

    public static RunRecord of(RunFolder folder, @Nullable RunRequest request) {
        return ResumeCheck.accept(folder, request == null ? null : request.moved());
    }
}
