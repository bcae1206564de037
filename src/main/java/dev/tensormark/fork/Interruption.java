package dev.tensormark.fork;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** Whether the user has asked a measurement to stop, which also kills its forks. */
@API(status = INTERNAL)
public interface Interruption {
    boolean isRequested();

    /** Asked after a fork died. A terminal signals a fork and us at once, so this waits a moment for the signal. */
    boolean wasTheCause();
}
