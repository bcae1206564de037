package dev.tensormark.gate;

import dev.tensormark.result.CaseId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a comparison covers, and what is to be said of it as a whole.
 *
 * @param method {@code ab} or {@code compare}
 * @param shard as {@code I/N}, if it is one part of a suite
 * @param notMeasured the cases that reach nothing that changed
 * @param unchecked what was asked for and could not be checked
 */
public record Coverage(
        String method,
        String base,
        String next,
        @Nullable String shard,
        List<CaseId> notMeasured,
        List<String> warnings,
        List<SuiteReason> unchecked) {

    public Coverage warningFirst(List<String> more) {
        return new Coverage(
                method,
                base,
                next,
                shard,
                notMeasured,
                Stream.concat(more.stream(), warnings.stream()).toList(),
                unchecked);
    }
}
