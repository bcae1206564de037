package dev.tensormark.cli;

/** The exit statuses that scripts rely on. */
final class ExitStatus {
    static final int OK = 0;
    static final int FAILED = 1;
    static final int BAD_INPUT = 2;
    static final int UNDECIDED = 3;
    /** What a shell reports after Ctrl-C. */
    static final int INTERRUPTED = 130;

    private ExitStatus() {}
}
