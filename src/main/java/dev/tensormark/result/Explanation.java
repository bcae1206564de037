package dev.tensormark.result;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a regressed case's cost went.
 *
 * @param causes largest growth first; empty if none is clear, and null if nobody looked
 * @param stacks the call tree of both sides, each frame before those that it calls
 */
public record Explanation(
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Cause> causes,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Frame> stacks) {
    public static final String UNSAMPLED = "(not sampled)";
    public static final Explanation NONE = new Explanation(null, List.of());

    public Explanation {
        causes = causes == null ? null : List.copyOf(causes);
        stacks = List.copyOf(requireNonNullElse(stacks, List.of()));
    }

    /** A method, an allocation site or a model's operator, with its cost for each operation on either side. */
    public record Cause(
            String name, double base, @JsonProperty("new") double next, String unit) {
        public Cause {
            Stream.of(name, unit).forEach(Objects::requireNonNull);
        }

        public double growth() {
            return next - base;
        }
    }

    /** Its costs include those of all that it calls, and are shares of the base side's whole cost. */
    public record Frame(
            int depth,
            String name,
            double base,
            @JsonProperty("new") double next) {
        public Frame {
            requireNonNull(name);
        }
    }
}
