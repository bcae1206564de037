package dev.tensormark.cli;

import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.ServiceLoader;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** What tells the two jars apart. A subclass is the root of the commands, and describes its jar and lists its commands in a {@code Command} annotation. */
public abstract class Edition {
    @Option(names = "--help", usageHelp = true, scope = ScopeType.INHERIT, description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    /** The edition that the class path names as a service, or else the gate alone. */
    static Edition find() {
        return ServiceLoader.load(Edition.class, Edition.class.getClassLoader())
                .findFirst()
                .orElseGet(GateEdition::new);
    }

    /** The exit status of a second JVM that did the work, or nothing if this one should. */
    protected OptionalInt relaunch(List<String> arguments, Terminal terminal) {
        return OptionalInt.empty();
    }

    /** Runs a command line, and returns its exit status. */
    protected int execute(List<String> arguments, Terminal terminal) throws IOException {
        return Commands.execute(this, arguments, terminal);
    }
}
