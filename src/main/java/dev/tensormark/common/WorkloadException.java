package dev.tensormark.common;

/** A workload could not do its work, or gave a wrong answer. */
public final class WorkloadException extends PlainException {
    private static final long serialVersionUID = 1L;

    public WorkloadException(String message) {
        super(message, null);
    }

    public WorkloadException(String message, Throwable cause) {
        super(message, cause);
    }
}
