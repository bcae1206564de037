package dev.tensormark.gate;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.Selected;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a comparison covers, and what is to be said of it as a whole.
 *
 * @param method {@code ab} or {@code compare}
 * @param shard as {@code I/N}, if it is one part of a suite
 * @param notMeasured the cases that run nothing that changed
 * @param selected null unless the cases were chosen by the change
 * @param unchecked what was asked for and could not be checked
 */
public record Coverage(
        String method,
        String base,
        String next,
        @Nullable String shard,
        List<CaseId> notMeasured,
        @Nullable Selected selected,
        List<String> warnings,
        List<SuiteReason> unchecked) {

    /** The coverage of a whole suite, with no case left out. */
    public Coverage(String method, String base, String next, List<String> warnings, List<SuiteReason> unchecked) {
        this(method, base, next, null, List.of(), null, warnings, unchecked);
    }

    /** Adds the warnings, the untimed cases and the unchecked items that came up while measuring. These warnings go first. */
    public Coverage after(List<String> said, List<CaseId> notTimed, List<SuiteReason> notChecked) {
        return new Coverage(
                method,
                base,
                next,
                shard,
                notMeasured,
                selected == null ? null : selected.alsoNotTiming(notTimed),
                Stream.concat(said.stream(), warnings.stream()).toList(),
                Stream.concat(notChecked.stream(), unchecked.stream()).toList());
    }

    /** The cases that get no verdict. */
    Stream<CaseId> leftOut() {
        return Stream.concat(
                notMeasured.stream(), Stream.ofNullable(selected).flatMap(chosen -> chosen.notTimed().stream()));
    }
}
