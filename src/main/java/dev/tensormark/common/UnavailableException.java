package dev.tensormark.common;

import org.jspecify.annotations.Nullable;

/** The request is valid, but this machine lacks the engine, device or precision for it. */
public final class UnavailableException extends PlainException {
    private static final long serialVersionUID = 1L;

    public UnavailableException(String reason) {
        super(reason, null);
    }

    public static void throwIfAny(@Nullable String reason) {
        if (reason != null) {
            throw new UnavailableException(reason);
        }
    }

    /** The reason that the attempt gives for being unavailable, or null if it succeeds. */
    public static @Nullable String reasonFrom(Runnable attempt) {
        try {
            attempt.run();
            return null;
        } catch (UnavailableException e) {
            return e.getMessage();
        }
    }
}
