package dev.tensormark.common;

/** Whether the user has asked a measurement to stop, which also kills its forks. */
public interface Interruption {
    boolean isRequested();

    /** Asked after a fork died. A terminal signals a fork and us at once, so this waits a moment for the signal. */
    boolean wasTheCause();
}
