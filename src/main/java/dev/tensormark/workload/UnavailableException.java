package dev.tensormark.workload;

/** The request is valid, but this machine lacks the engine, device or precision for it. */
public final class UnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UnavailableException(String reason) {
        super(reason, null, false, false);
    }
}
