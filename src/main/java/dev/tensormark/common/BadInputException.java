package dev.tensormark.common;

/** The user asked for something wrong. The message names the cause and the fix, so there is no stack trace. */
public class BadInputException extends PlainException {
    private static final long serialVersionUID = 1L;

    public BadInputException(String message) {
        super(message, null);
    }
}
