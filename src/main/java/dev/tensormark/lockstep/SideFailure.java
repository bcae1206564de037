package dev.tensormark.lockstep;

import dev.tensormark.fork.Reasons;

/** A side's fork threw, died or hung. */
final class SideFailure extends Exception {
    private static final long serialVersionUID = 1L;

    final String role;
    final boolean hung;

    SideFailure(String role, String what) {
        this(role, what, false);
    }

    SideFailure(String role, String what, boolean hung) {
        super(Reasons.tidy("The " + role + " side " + what), null, false, false);
        this.role = role;
        this.hung = hung;
    }
}
