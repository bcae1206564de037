package dev.tensormark.run;

import dev.tensormark.build.Recipe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Builds a git ref and the working tree in temporary folders.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public final class GitBuilds implements AutoCloseable {
    private final dev.tensormark.build.GitBuilds moved;

    public GitBuilds(Scratch scratch, @Nullable String buildCommand, Path jar, Consumer<String> progress) {
        moved = new dev.tensormark.build.GitBuilds(
                scratch.moved, new Recipe(buildCommand, jar.toString(), null, List.of(), true), progress);
    }

    public Side ofRef(String ref) throws IOException {
        return Side.of(moved.ofRef(ref));
    }

    public Side ofWorkingTree() throws IOException {
        return Side.of(moved.ofWorkingTree());
    }

    @Override
    public void close() {
        moved.close();
    }
}
