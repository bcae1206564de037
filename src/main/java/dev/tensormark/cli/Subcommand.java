package dev.tensormark.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What every command has. Its help lists the options in the order in which they are declared. */
@Command(sortOptions = false)
public abstract class Subcommand {
    @Spec
    CommandSpec spec;

    protected Terminal terminal() {
        return new Terminal(spec.commandLine().getOut(), spec.commandLine().getErr());
    }
}
