package dev.tensormark.run;

import dev.tensormark.cli.WholeJvm;

/**
 * While open, Ctrl-C kills every child process and gives the caller time to tidy up.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public final class Interruption implements AutoCloseable {
    final WholeJvm moved = new WholeJvm();

    public Interruption() {}

    public boolean isRequested() {
        return moved.isRequested();
    }

    public void spareChildren() {
        moved.spareChildren();
    }

    public static void killChildren() {
        WholeJvm.killDescendants();
    }

    @Override
    public void close() {
        moved.close();
    }
}
