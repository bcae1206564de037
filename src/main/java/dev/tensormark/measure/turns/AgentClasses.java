package dev.tensormark.measure.turns;

import static java.util.Objects.requireNonNull;

import dev.tensormark.agent.Message;
import dev.tensormark.agent.Probes;
import dev.tensormark.agent.TracedCalls;
import dev.tensormark.agent.Tracer;
import dev.tensormark.agent.Wire;
import dev.tensormark.common.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Unpacks the agent for a side's class path. */
public final class AgentClasses {
    private static final List<String> PROGRAM = List.of(
            "Allocation",
            "BackgroundCompiler",
            "BoundedLog",
            "CaseLoader",
            "CollectorTime",
            "CompilerTime",
            "Instrumenter",
            "Iteration",
            "KernelTime",
            "LeadIn",
            "SideHost",
            "Tracer",
            "TurnReport",
            "TurnTaker");

    private AgentClasses() {}

    /** A class path entry with our agent alone, so that nothing else of ours can stand in for a side's own classes. */
    static Path in(Scratch scratch) throws IOException {
        return unpack(
                scratch.path().resolve("agent"),
                Stream.concat(
                        PROGRAM.stream().map(type -> Wire.class.getPackageName() + "." + type),
                        Stream.of(Wire.class, Message.class)
                                .flatMap(type -> Stream.of(type.getNestMembers()))
                                .map(Class::getName)));
    }

    /** The options that attach the tracing agent to a JVM. */
    public static synchronized List<String> forTracing(Scratch scratch) throws IOException {
        Path jar = scratch.path().resolve("tracer.jar");
        if (!Files.exists(jar)) {
            Manifest manifest = new Manifest();
            manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
            manifest.getMainAttributes().putValue("Premain-Class", Tracer.class.getName());
            manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
            new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        }
        Path probes = unpack(
                scratch.path().resolve("probes"),
                Stream.of(Probes.class, TracedCalls.class).map(Class::getName));
        return List.of("-Xbootclasspath/a:" + probes, "-javaagent:" + jar);
    }

    private static synchronized Path unpack(Path root, Stream<String> names) throws IOException {
        for (String file : names.map(name -> name.replace('.', '/') + ".class").toList()) {
            if (!Files.exists(root.resolve(file))) {
                FileUtils.copyURLToFile(
                        requireNonNull(AgentClasses.class.getResource("/dev/tensormark/measure/agent-classes/" + file)),
                        root.resolve(file).toFile());
            }
        }
        return root;
    }
}
