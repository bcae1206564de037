package dev.tensormark.run;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One side of a lockstep comparison.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public record Side(String name, String classPath, Path java, List<String> jvmArgs) {
    public Side {
        jvmArgs = List.copyOf(jvmArgs);
    }

    public static Side ofThisJar() {
        return of(dev.tensormark.build.Side.ofThisJar());
    }

    public static Side ofJar(Path jar) {
        return of(dev.tensormark.build.Side.ofJar(jar));
    }

    public Side named(String otherName) {
        return of(moved().named(otherName));
    }

    public Side on(@Nullable Path jvm, List<String> options) {
        return of(moved().on(jvm, options));
    }

    static Side of(dev.tensormark.build.Side moved) {
        return new Side(moved.name(), moved.classPath(), moved.java(), moved.jvmArgs());
    }

    dev.tensormark.build.Side moved() {
        return new dev.tensormark.build.Side(name, classPath, java, jvmArgs);
    }
}
