package dev.tensormark.fork;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.agent.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apiguardian.api.API;

/** The one temporary folder of a lockstep measurement, which closing deletes. */
@API(status = INTERNAL)
public final class Scratch implements AutoCloseable {
    private final Path path = Files.createTempDirectory("tensormark-ab-");

    public Scratch() throws IOException {}

    public Path path() {
        return path;
    }

    /** A class path entry with our agent alone, so that nothing else of ours can stand in for a side's own classes. */
    public Path agentClasses() throws IOException {
        Path root = path.resolve("agent");
        for (String type : List.of("Iteration", "LeadIn", "SideHost", "TurnReport", "TurnTaker", "Wire")) {
            String name = Wire.class.getPackageName().replace('.', '/') + "/" + type + ".class";
            if (!Files.exists(root.resolve(name))) {
                FileUtils.copyURLToFile(
                        requireNonNull(Scratch.class.getResource("agent-classes/" + name)),
                        root.resolve(name).toFile());
            }
        }
        return root;
    }

    @Override
    public void close() {
        FileUtils.deleteQuietly(path.toFile());
    }
}
