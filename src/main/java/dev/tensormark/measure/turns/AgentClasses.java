package dev.tensormark.measure.turns;

import static java.util.Objects.requireNonNull;

import dev.tensormark.agent.Message;
import dev.tensormark.agent.Wire;
import dev.tensormark.common.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Unpacks the agent for a side's class path. */
final class AgentClasses {
    private static final List<String> PROGRAM = List.of(
            "Allocation",
            "BoundedLog",
            "CollectorTime",
            "CompilerTime",
            "Iteration",
            "KernelTime",
            "LeadIn",
            "SideHost",
            "TurnReport",
            "TurnTaker");

    private AgentClasses() {}

    /** A class path entry with our agent alone, so that nothing else of ours can stand in for a side's own classes. */
    static Path in(Scratch scratch) throws IOException {
        Path root = scratch.path().resolve("agent");
        Stream<String> names = Stream.concat(
                PROGRAM.stream().map(type -> Wire.class.getPackageName() + "." + type),
                Stream.of(Wire.class, Message.class)
                        .flatMap(type -> Stream.of(type.getNestMembers()))
                        .map(Class::getName));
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
