package dev.tensormark.result;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A planned case and what became of it.
 *
 * @param reason why it is unavailable or failed
 * @param facts what its fixture found: text or numbers, by name
 * @param rival null unless it takes turns with other cases
 * @param load null if it is not known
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
        ForkSettings settings,
        @Nullable Rival rival,
        @Nullable Load load) {
    /** A fact whose name starts so may vary, and the largest value counts. Every other must hold in all forks. */
    public static final String VARYING_FACT = "max";

    public CaseRecord {
        params = new CaseId(benchmark, mode, threads, params).params();
        facts = Collections.unmodifiableMap(new TreeMap<>(facts));
        requireNonNull(status, "status");
        requireNonNull(settings, "settings");
    }

    /** Whether a fact only illustrates others, so that it may vary and the first fork's counts. */
    public static boolean isAnExample(String fact) {
        return fact.startsWith("example:");
    }

    /** Whether a fact may vary with its smallest value counting. */
    public static boolean isAMinimum(String fact) {
        return fact.matches("(?s)min[A-Z].*");
    }

    public static CaseRecord pending(CaseId id, ForkSettings settings) {
        return new CaseRecord(
                id.benchmark(),
                id.mode(),
                id.threads(),
                id.params(),
                Status.PENDING,
                null,
                Map.of(),
                0,
                settings,
                null,
                null);
    }

    public CaseId id() {
        return new CaseId(benchmark, mode, threads, params);
    }

    /** The case with one more fork measured, and {@code ok} if that was its last. */
    public CaseRecord afterFork(Map<String, Object> allFacts) {
        Status next = forksDone + 1 == settings.forks() ? Status.OK : Status.PENDING;
        return new CaseRecord(
                benchmark, mode, threads, params, next, null, allFacts, forksDone + 1, settings, rival, load);
    }

    public boolean isRivalOf(CaseRecord other) {
        return rival != null && other.rival != null && rival.group == other.rival.group;
    }

    /** A failed case as it was before its last fork. */
    public CaseRecord reopened() {
        return new CaseRecord(
                benchmark, mode, threads, params, Status.PENDING, null, facts, forksDone, settings, rival, load);
    }

    public CaseRecord withJvmArgs(List<String> jvmArgs) {
        ForkSettings changed = new ForkSettings(
                settings.forks(),
                settings.warmupIterations(),
                settings.warmupMillis(),
                settings.iterations(),
                settings.iterationMillis(),
                settings.timeoutMillis(),
                settings.profilers(),
                jvmArgs,
                settings.steadying(),
                settings.samples());
        return withSettings(changed);
    }

    public CaseRecord withSettings(ForkSettings changed) {
        return new CaseRecord(benchmark, mode, threads, params, status, reason, facts, forksDone, changed, rival, load);
    }

    public CaseRecord withParams(Map<String, String> others) {
        return new CaseRecord(
                benchmark, mode, threads, others, status, reason, facts, forksDone, settings, rival, load);
    }

    public CaseRecord endedAs(Status end, String why) {
        return new CaseRecord(benchmark, mode, threads, params, end, why, facts, forksDone, settings, rival, load);
    }

    public CaseRecord withRival(@Nullable Rival other) {
        return new CaseRecord(
                benchmark, mode, threads, params, status, reason, facts, forksDone, settings, other, load);
    }

    public CaseRecord withLoad(@Nullable Load other) {
        return new CaseRecord(
                benchmark, mode, threads, params, status, reason, facts, forksDone, settings, rival, other);
    }

    /**
     * A case's place among the cases that it takes turns with.
     *
     * @param group the same number for all of them
     * @param costs its cost in each round, on a scale that all of them share in that round
     */
    public record Rival(int group, List<Double> costs) {
        public Rival {
            costs = List.copyOf(costs);
        }

        public Rival after(List<Double> more) {
            return new Rival(group, Stream.concat(costs.stream(), more.stream()).toList());
        }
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
