package dev.tensormark.report;

import dev.tensormark.result.CapacityAnswer;

/**
 * The profile that guards a capacity answer.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public final class GuardProfile {
    private GuardProfile() {}

    public static String of(CapacityAnswer answer) {
        return dev.tensormark.capacity.GuardProfile.of(answer);
    }
}
