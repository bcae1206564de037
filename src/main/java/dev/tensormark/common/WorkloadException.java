package dev.tensormark.common;

/** A workload could not do its work, or gave a wrong answer. */
public final class WorkloadException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public WorkloadException(String message) {
        super(message, null, false, false);
    }

    public WorkloadException(String message, Throwable cause) {
        super(message, cause, false, false);
    }
}
