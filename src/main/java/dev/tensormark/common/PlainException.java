package dev.tensormark.common;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A failure whose message names the cause and the fix. It has no stack trace, which JMH would print above that message. */
public abstract class PlainException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    PlainException(String message, @Nullable Throwable cause) {
        super(message, cause, false, true);
        setStackTrace(new StackTraceElement[0]);
    }

    /** Gives a failure of this call its caller's stack trace. A library's user needs that to find the place in their own code. */
    public static <T> T traced(Supplier<T> call) {
        try {
            return call.get();
        } catch (PlainException e) {
            e.fillInStackTrace();
            throw e;
        }
    }
}
