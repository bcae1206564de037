package dev.tensormark.agent;

import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** What instrumented code calls in a tracing JVM. It is on the boot class path, so that the JDK's own classes can call it too. */
@SuppressWarnings({"MutablePublicArray", "PatternMatchingInstanceof"
}) // The agent is Java 8, and all of it counts into one array.
public final class Probes {
    public static final int MOST_CLASSES = 1 << 16;

    /** Stands between the kind and the values of an entry in {@link #SEEN}. */
    public static final String SEPARATOR = "\0";

    /** For each instrumented class, the instructions that each basic block has run, in each {@link #lane}. Threads may lose each other's counts, but never a first one. */
    public static final long[][] COUNTS = new long[MOST_CLASSES][];

    public static final Set<String> SEEN = ConcurrentHashMap.newKeySet();

    /** 1 while JMH's loop runs a fixture that it leaves out of a call's time, and else 0. */
    public static int lane;

    public static volatile @Nullable ClassLoader ofTheCase;

    private Probes() {}

    public static void enter(int type, int block, int instructions) {
        COUNTS[type][2 * block + lane] += instructions;
    }

    /** Notes a call of the JDK that opens a file, reflects on a class, or starts something that has no probes. */
    public static void see(String kind, @Nullable Object first, @Nullable Object second) {
        if (first instanceof ZipFile && isOfAClassLoader(new Throwable().getStackTrace())) {
            return;
        }
        SEEN.add(kind + SEPARATOR + text(first) + SEPARATOR + text(second));
    }

    /** A class loader lists a jar to check its index, which is no scan of the class path. */
    private static boolean isOfAClassLoader(StackTraceElement[] callers) {
        return Arrays.stream(callers).anyMatch(caller -> caller.getClassName().endsWith("URLClassPath$JarLoader"));
    }

    private static String text(@Nullable Object value) {
        if (value instanceof Class) {
            return ((Class<?>) value).getName().replace('.', '/');
        }
        if (value instanceof ZipFile) {
            return ((ZipFile) value).getName();
        }
        return value instanceof ProcessBuilder
                ? String.join(" ", ((ProcessBuilder) value).command())
                : String.valueOf(value);
    }

    /** Replaces JMH's {@link Class#forName}, so that one JMH can run each case in a class loader of its own. */
    public static Class<?> forName(String name) throws ClassNotFoundException {
        return Class.forName(name, true, ofTheCase);
    }

    /** Replaces that of {@link ClassLoader} in a side's code, which expects it to be the loader of its own classes. */
    public static @Nullable ClassLoader getSystemClassLoader() {
        return ofTheCase;
    }
}
