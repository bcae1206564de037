package dev.tensormark.cli;

import dev.tensormark.result.Outcome;
import dev.tensormark.result.Strictness;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/** The exit statuses that scripts rely on. */
public final class ExitStatus {
    public static final int OK = 0;
    public static final int FAILED = 1;
    public static final int BAD_INPUT = 2;
    public static final int UNDECIDED = 3;
    /** What a shell reports after Ctrl-C. */
    public static final int INTERRUPTED = 130;

    public static final String HELP =
            "%nExit status: 0 passed, 1 a regression, a broken budget or a failed benchmark, 2 bad input or usage, 3 something could not be decided or checked.";

    private ExitStatus() {}

    /** For every command that judges, from the outcome of each thing that it was asked for. */
    public static int of(Collection<Outcome> outcomes, Strictness strictness) {
        Outcome whole = strictness.conclude(outcomes);
        return whole == Outcome.Decided.CLEARED ? OK : whole == Outcome.Decided.FAILED ? FAILED : UNDECIDED;
    }

    /** What another command's status stands for. Empty if that command did not get as far as judging. */
    static Optional<Outcome> outcomeOf(int status) {
        return Optional.ofNullable(Map.<Integer, Outcome>of(
                        OK,
                        Outcome.Decided.CLEARED,
                        FAILED,
                        Outcome.Decided.FAILED,
                        UNDECIDED,
                        Outcome.NotChecked.SUSPECT)
                .get(status));
    }
}
