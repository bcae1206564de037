package dev.tensormark.select;

/** How a case meets a {@link Part}, from the closest to the most distant. */
public enum Contact {
    /** Its timed calls run the method. */
    TIMED,
    /** It loads, reads or looks for the part. */
    USED,
    /** The method runs in its set-up, its first call or its tear-down alone. */
    SET_UP,
    /** The method did not run, but code that did can call it. */
    CALLABLE
}
