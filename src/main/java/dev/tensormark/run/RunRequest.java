package dev.tensormark.run;

import dev.tensormark.workload.Values;
import java.util.List;

/**
 * What the user asks to have measured.
 *
 * @param required engines and devices whose absence is a failure
 */
public record RunRequest(String profile, Selection selection, List<String> required) {
    public RunRequest {
        required = required.stream().map(Values::fold).distinct().toList();
    }
}
