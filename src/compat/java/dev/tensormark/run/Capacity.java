package dev.tensormark.run;

import dev.tensormark.result.CapacityAnswer;
import dev.tensormark.workload.facts.PacedFacts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Finds the most cameras that this machine can serve within a budget.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public final class Capacity {
    public static final String PUBLISH_WAITS = PacedFacts.PROPERTY;
    public static final String WAITS = "waits";

    private Capacity() {}

    public static Optional<CapacityAnswer> find(
            CapacityRequest request, Path folder, Interruption interruption, Consumer<String> progress)
            throws IOException {
        return dev.tensormark.capacity.Capacity.find(request.moved(), folder, interruption.moved, progress);
    }
}
