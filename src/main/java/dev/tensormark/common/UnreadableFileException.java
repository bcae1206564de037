package dev.tensormark.common;

/** A file that the user named cannot be used. The message names the file, the cause and the fix. */
public final class UnreadableFileException extends PlainException {
    private static final long serialVersionUID = 1L;

    public UnreadableFileException(Object file, String problem) {
        super(file + ": " + problem, null);
    }
}
