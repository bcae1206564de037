package dev.tensormark.run;

import dev.tensormark.result.RunRecord;

/**
 * Turns a request into a run whose cases are all pending or unavailable.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public final class Planner {
    private Planner() {}

    public static RunRecord plan(RunRequest request) {
        return RunPlan.of(request.moved());
    }
}
