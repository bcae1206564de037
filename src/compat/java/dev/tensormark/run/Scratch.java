package dev.tensormark.run;

import java.io.IOException;

/**
 * The temporary folder of a comparison.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public final class Scratch implements AutoCloseable {
    final dev.tensormark.fork.Scratch moved = new dev.tensormark.fork.Scratch();

    public Scratch() throws IOException {}

    @Override
    public void close() {
        moved.close();
    }
}
