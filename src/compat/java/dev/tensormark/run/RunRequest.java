package dev.tensormark.run;

import dev.tensormark.workload.Values;
import java.util.List;

/**
 * What the user asks to have measured.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public record RunRequest(String profile, Selection selection, List<String> required) {
    public RunRequest {
        required = required.stream().map(Values::fold).distinct().toList();
    }

    RunOrder moved() {
        return new RunOrder(profile, selection.moved(), required, List.of());
    }
}
