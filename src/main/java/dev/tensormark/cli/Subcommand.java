package dev.tensormark.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** What every command has. Its help lists the options in the order in which they are declared. */
@Command(sortOptions = false, abbreviateSynopsis = true)
public abstract class Subcommand {
    @SuppressWarnings("NullAway.Init") // The factory sets it.
    protected Terminal terminal;

    RepositorySettings.Proposal proposal = RepositorySettings.Proposal.NONE;

    /** Makes commands that print to this terminal, and all else as picocli does. */
    static CommandLine.IFactory factory(Terminal terminal, RepositorySettings.Proposal proposal) {
        return new CommandLine.IFactory() {
            @Override
            public <T> T create(Class<T> type) throws Exception {
                T made = CommandLine.defaultFactory().create(type);
                if (made instanceof Subcommand command) {
                    command.terminal = terminal;
                    command.proposal = proposal;
                }
                return made;
            }
        };
    }
}
