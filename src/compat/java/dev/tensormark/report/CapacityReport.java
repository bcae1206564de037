package dev.tensormark.report;

import dev.tensormark.result.CapacityAnswer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A capacity answer as text or JSON.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public record CapacityReport(CapacityAnswer answer) {
    public String toText(@Nullable Path profile) {
        return new dev.tensormark.capacity.CapacityReport(answer).toText(profile);
    }

    public String toJson(@Nullable Path profile) {
        return new dev.tensormark.capacity.CapacityReport(answer).toJson(profile);
    }
}
