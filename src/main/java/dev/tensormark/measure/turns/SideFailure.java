package dev.tensormark.measure.turns;

import dev.tensormark.common.Reasons;

/** A side's fork threw, died or hung, or the time for it was over. */
public final class SideFailure extends Exception {
    private static final long serialVersionUID = 1L;

    static final String BASE = "base";
    static final String NEW = "new";

    final String role;
    public final Kind kind;

    public enum Kind {
        /** The benchmark threw, or its JVM crashed or did not start. */
        BROKE,
        /** A signal ended it, as when the system is short of memory. */
        KILLED,
        /** Our own host or agent failed, which says nothing of the benchmark. */
        NOT_RUN,
        HUNG,
        OUT_OF_TIME
    }

    public boolean isOfTheBase() {
        return role.equals(BASE);
    }

    public boolean isOutOfTime() {
        return kind == Kind.OUT_OF_TIME;
    }

    public String reason() {
        return String.valueOf(getMessage());
    }

    public SideFailure(String role, String what) {
        this(role, what, Kind.BROKE);
    }

    SideFailure(String role, String what, Kind kind) {
        super(Reasons.tidy("The " + role + " side " + what), null, false, false);
        this.role = role;
        this.kind = kind;
    }
}
