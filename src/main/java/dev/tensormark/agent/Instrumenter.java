package dev.tensormark.agent;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Has the gate put probes into each class as it is loaded. The gate does it, since ASM here could clash with a side's own. */
final class Instrumenter implements ClassFileTransformer {
    /** What the system class loader loads for JMH and for us. */
    private static final Pattern OF_THE_HARNESS =
            Pattern.compile("(dev/tensormark/agent|joptsimple|org/apache/commons/math3)/.*");

    private final ClassLoader system = ClassLoader.getSystemClassLoader();
    /** Read before any class is transformed, or loading {@link CaseLoader} would need itself. */
    private final Pattern jmh = CaseLoader.JMH;

    private final Wire wire;
    private final Set<String> hooked;
    private final Map<String, byte[]> known = new HashMap<>();
    private volatile CompletableFuture<Message.Instrumented> reply = new CompletableFuture<>();

    /** The side's classes in the system class loader, by their places in {@link Probes#COUNTS}. Once one has run, a later case would find it initialized. */
    final Set<Integer> shared = ConcurrentHashMap.newKeySet();

    /** A JVM ignores what a transformer throws, and would run the class unseen. */
    volatile String failure = "";

    /** The set names the classes of the JDK and of JMH that the gate changes too. */
    Instrumenter(Wire wire, Set<String> hooked) {
        this.wire = wire;
        this.hooked = hooked;
    }

    void receive(Message.Instrumented message) {
        reply.complete(message);
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] file) {
        try {
            // A class of the JDK must get through here without any class being loaded, since that could be the same
            // one.
            if (name == null) {
                return null;
            }
            if (!hooked.contains(name)) {
                if (loader == null
                        || loader == system.getParent()
                        || name.startsWith("jdk/")
                        || jmh.matcher(name).matches()
                        || (loader == system && OF_THE_HARNESS.matcher(name).matches())) {
                    return null;
                }

                Probes.see(CaseLoader.CLASS, name, "");
            }
            return instrumented(name, file, loader == system);
        } catch (IOException | RuntimeException | Error e) {
            failure = name + " could not be instrumented: " + e;
            return null;
        }
    }

    private synchronized byte[] instrumented(String name, byte[] file, boolean isShared) throws IOException {
        String key = name + isShared + Arrays.hashCode(file);
        byte[] changed = known.get(key);
        if (changed == null) {
            Message.Instrument request = new Message.Instrument();
            request.name = name;
            request.file = file;
            request.shared = isShared;
            reply = new CompletableFuture<>();
            wire.send(request);
            Message.Instrumented answer = reply.join();
            if (answer.blocks > 0) {
                Probes.COUNTS[answer.type] = new long[2 * answer.blocks];
                if (isShared) {
                    shared.add(answer.type);
                }
            }
            changed = answer.file;
            known.put(key, changed);
        }
        return changed;
    }
}
