package dev.tensormark.cli;

/** The exit statuses that scripts rely on. */
public final class ExitStatus {
    public static final int OK = 0;
    public static final int FAILED = 1;
    public static final int BAD_INPUT = 2;
    public static final int UNDECIDED = 3;
    /** What a shell reports after Ctrl-C. */
    public static final int INTERRUPTED = 130;

    public static final String HELP =
            "%nExit status: 0 fine, 1 a regression or a failed or missing benchmark, 2 bad input or usage, 3 undecided or not checked.";

    private ExitStatus() {}
}
