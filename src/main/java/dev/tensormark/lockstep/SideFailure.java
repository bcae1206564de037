package dev.tensormark.lockstep;

import dev.tensormark.fork.Reasons;

/** A side's fork threw, died or hung. */
final class SideFailure extends Exception {
    private static final long serialVersionUID = 1L;

    SideFailure(String role, String what) {
        super(Reasons.tidy("The " + role + " side " + what), null, false, false);
    }
}
