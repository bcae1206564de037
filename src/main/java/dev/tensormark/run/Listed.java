package dev.tensormark.run;

import dev.tensormark.result.CaseId;
import java.util.List;
import java.util.Map;

/** A benchmark in one mode as a jar lists it, with the default values of its parameters. */
record Listed(String benchmark, String mode, int threads, Map<String, List<String>> defaults) {
    CaseId id(Map<String, String> params) {
        return new CaseId(benchmark, mode, threads, params);
    }
}
