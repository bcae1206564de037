package dev.tensormark.result;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tensormark.common.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code run.json}. Times are ISO 8601, in UTC.
 *
 * @param shard as {@code I/N}, if the run is one part of a suite
 * @param required the engines and devices that had to be available
 * @param given the names of the parameters whose values the user gave
 * @param gate the profile's thresholds and budgets
 * @param commit the commit that the jar was built from, with {@code -dirty} after uncommitted changes
 * @param finished null while cases are pending
 */
public record RunRecord(
        int formatVersion,
        String profile,
        @Nullable String shard,
        List<String> required,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> given,
        List<GateRule> gate,
        @Nullable String commit,
        String started,
        @Nullable String finished,
        Environment environment,
        List<CaseRecord> cases) {

    public static final int FORMAT_VERSION = 1;

    /** Their budgets are our own targets, which a user who narrows the run has not asked to have checked. */
    public static final List<String> BUILT_IN_PROFILES = List.of("smoke", "quick", "quick-baseline", "full", "gpu");

    public RunRecord {
        Stream.of(profile, started, environment).forEach(Objects::requireNonNull);
        required = List.copyOf(required);
        given = List.copyOf(requireNonNullElse(given, List.of()));
        gate = List.copyOf(requireNonNullElse(gate, List.of()));
        cases = List.copyOf(cases);
    }

    /** Short names that tell this run's cases apart. */
    public Function<CaseId, String> labels() {
        return CaseId.labels(cases.stream().map(CaseRecord::id).toList());
    }

    public boolean hasABuiltInProfile() {
        return BUILT_IN_PROFILES.contains(profile);
    }

    public List<CaseRecord> withStatus(CaseRecord.Status status) {
        return cases.stream().filter(planned -> planned.status() == status).toList();
    }

    public RunRecord withCase(int index, CaseRecord changed) {
        List<CaseRecord> all = new ArrayList<>(cases);
        all.set(index, changed);
        return withCases(all);
    }

    /** It is unfinished if any of them is pending. */
    public RunRecord withCases(List<CaseRecord> all) {
        boolean pending = all.stream().anyMatch(planned -> planned.status() == CaseRecord.Status.PENDING);
        return new RunRecord(
                formatVersion,
                profile,
                shard,
                required,
                given,
                gate,
                commit,
                started,
                pending ? null : finished,
                environment,
                all);
    }

    /** As it is stored. */
    public RunRecord masked() {
        UnaryOperator<CaseId> masked =
                CaseId.masking(cases.stream().map(CaseRecord::id).toList());
        return new RunRecord(
                formatVersion,
                profile,
                shard,
                required,
                given,
                gate.stream().map(rule -> rule.masked(masked)).toList(),
                commit,
                started,
                finished,
                environment,
                cases.stream()
                        .map(planned -> planned.withParams(
                                        masked.apply(planned.id()).params())
                                .withJvmArgs(
                                        Secrets.inOptions(planned.settings().jvmArgs())))
                        .toList());
    }

    public RunRecord finishedAt(String time) {
        return new RunRecord(
                formatVersion, profile, shard, required, given, gate, commit, started, time, environment, cases);
    }

    /** A warning if others took much of the machine while cases were measured. */
    public Optional<String> busyWarning() {
        return Load.warning(withStatus(CaseRecord.Status.OK).stream()
                .<@Nullable Load>map(CaseRecord::load)
                .toList());
    }
}
