package dev.tensormark.gate.ab;

import dev.tensormark.gate.Policy;
import dev.tensormark.plan.Profile;
import dev.tensormark.result.CaseId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A case as reported, and as each side runs it if it has it, with the folder of its module. */
record PlannedCase(
        String module,
        CaseId id,
        @Nullable CaseId base,
        @Nullable CaseId next,
        Profile.Entry entry,
        List<String> notes) {
    boolean isOnBothSides() {
        return base != null && next != null;
    }

    /** What the new side may cost over the base, if two values of a parameter are compared under such a budget. */
    Optional<Double> overheadBudget(Policy policy) {
        return base == null || next == null ? Optional.empty() : policy.overheadFor(base, next);
    }
}
