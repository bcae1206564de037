package dev.tensormark.run;

import dev.tensormark.result.Verdicts;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Compares two sides with forks that take turns.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public final class Lockstep implements AutoCloseable {
    private final dev.tensormark.lockstep.Lockstep moved;

    public Lockstep(AbRequest request, Scratch scratch, Interruption interruption, Consumer<String> progress) {
        moved = new dev.tensormark.lockstep.Lockstep(request.moved(), scratch.moved, interruption.moved, progress);
    }

    public Optional<Verdicts> compare(Side base, Side next) throws IOException {
        return moved.compare(base.moved(), next.moved(), soFar -> {});
    }

    @Override
    public void close() {
        moved.close();
    }
}
