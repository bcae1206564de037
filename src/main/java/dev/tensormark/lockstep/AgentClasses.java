package dev.tensormark.lockstep;

import static java.util.Objects.requireNonNull;

import dev.tensormark.agent.Wire;
import dev.tensormark.common.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** Unpacks the agent for a side's class path. */
final class AgentClasses {
    private AgentClasses() {}
    /** A class path entry with our agent alone, so that nothing else of ours can stand in for a side's own classes. */
    static Path in(Scratch scratch) throws IOException {
        Path root = scratch.path().resolve("agent");
        for (String type : List.of(
                "Allocation", "BoundedLog", "Iteration", "LeadIn", "SideHost", "TurnReport", "TurnTaker", "Wire")) {
            String name = Wire.class.getPackageName().replace('.', '/') + "/" + type + ".class";
            if (!Files.exists(root.resolve(name))) {
                FileUtils.copyURLToFile(
                        requireNonNull(AgentClasses.class.getResource("/dev/tensormark/measure/agent-classes/" + name)),
                        root.resolve(name).toFile());
            }
        }
        return root;
    }
}
