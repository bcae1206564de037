package dev.tensormark.result;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A planned case and what became of it.
 *
 * @param reason why it is unavailable or failed
 * @param facts what its fixture found: text or numbers, by name
 */
public record CaseRecord(
        String benchmark,
        String mode,
        int threads,
        Map<String, String> params,
        Status status,
        @Nullable String reason,
        Map<String, Object> facts,
        int forksDone,
        ForkSettings settings) {

    /** A fact whose name starts so may vary, and the largest value counts. Every other must hold in all forks. */
    public static final String VARYING_FACT = "max";

    public CaseRecord {
        params = new CaseId(benchmark, mode, threads, params).params();
        facts = Collections.unmodifiableMap(new TreeMap<>(facts));
        requireNonNull(status, "status");
        requireNonNull(settings, "settings");
    }

    public static CaseRecord pending(CaseId id, ForkSettings settings) {
        return new CaseRecord(
                id.benchmark(), id.mode(), id.threads(), id.params(), Status.PENDING, null, Map.of(), 0, settings);
    }

    public CaseId id() {
        return new CaseId(benchmark, mode, threads, params);
    }

    /** The case with one more fork measured, and {@code ok} if that was its last. */
    public CaseRecord afterFork(Map<String, Object> allFacts) {
        Status next = forksDone + 1 == settings.forks() ? Status.OK : Status.PENDING;
        return new CaseRecord(benchmark, mode, threads, params, next, null, allFacts, forksDone + 1, settings);
    }

    public CaseRecord endedAs(Status end, String why) {
        return new CaseRecord(benchmark, mode, threads, params, end, why, facts, forksDone, settings);
    }

    public enum Status {
        OK,
        UNAVAILABLE,
        FAILED,
        /** Only in a run that is under way or was cut short. */
        PENDING;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
