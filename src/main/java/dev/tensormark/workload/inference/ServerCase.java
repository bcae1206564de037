package dev.tensormark.workload.inference;

import dev.tensormark.common.Values;
import dev.tensormark.model.check.InferenceCase;
import java.util.Map;
import java.util.Set;

/** What a benchmark that serves a load adds to an inference case. */
public interface ServerCase {
    /** An inference case's parameters with these added. */
    Map<String, String> addedTo(Map<String, String> inference);

    static int streams(Map<String, String> params) {
        return InferenceCase.parse(Values.only(Set.of("streams"), params))
                .settings()
                .sharing()
                .streams();
    }
}
