package dev.tensormark.gate;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.Measurement;
import dev.tensormark.result.Metric;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunRecord;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One case on one side of a comparison, over all of that side's runs.
 *
 * @param runs one measurement for each run that has it
 * @param unmeasured its record in a run in which it got no result. One in which it was only unavailable comes last.
 */
public record StoredCase(
        CaseId id,
        List<Measurement> runs,
        Map<String, Object> facts,
        @Nullable CaseRecord unmeasured) {

    /** JMH's tables show three decimals. */
    private static final double SMALLEST_PRINTED = 1e-3;

    private static final double SMALLEST_IN_CSV = 1e-6;
    private static final double NEXT_TO_NOTHING = 1e-100;

    /** A file that lists one id twice gives two cases: they may differ in what the file does not say. */
    static List<StoredCase> allIn(List<Results> side) {
        Map<List<Object>, StoredCase> cases = new LinkedHashMap<>();
        for (Results results : side) {
            Map<CaseId, Integer> seen = new HashMap<>();
            for (StoredCase one : of(results)) {
                cases.merge(List.of(one.id, seen.merge(one.id, 1, Integer::sum)), one, StoredCase::and);
            }
        }
        return List.copyOf(cases.values());
    }

    private static List<StoredCase> of(Results results) {
        RunRecord run = results.run();
        if (run == null) {
            return results.measurements().stream()
                    .map(one -> new StoredCase(one.id(), List.of(one), Map.of(), null))
                    .toList();
        }
        Map<CaseId, List<Measurement>> measured =
                results.measurements().stream().collect(Collectors.groupingBy(Measurement::id));
        return run.cases().stream()
                .map(one -> new StoredCase(
                        one.id(),
                        measured.getOrDefault(one.id(), List.of()),
                        one.facts(),
                        one.status() == CaseRecord.Status.OK ? null : one))
                .toList();
    }

    private StoredCase and(StoredCase later) {
        return new StoredCase(
                id,
                Stream.concat(runs.stream(), later.runs.stream()).toList(),
                later.facts.isEmpty() ? facts : later.facts,
                unmeasured == null || (later.unmeasured != null && unmeasured.status() == CaseRecord.Status.UNAVAILABLE)
                        ? later.unmeasured
                        : unmeasured);
    }

    /** Whether each of this case's {@code auto} parameters turned out to have the other case's value. */
    boolean repeats(StoredCase other) {
        return id.benchmark().equals(other.id.benchmark())
                && id.params().keySet().equals(other.id.params().keySet())
                && !id.params().equals(other.id.params())
                && id.params().entrySet().stream()
                        .allMatch(param -> param.getValue()
                                        .equals(other.id.params().get(param.getKey()))
                                || (param.getValue().equals("auto")
                                        && String.valueOf(facts.get(param.getKey()))
                                                .equals(other.id.params().get(param.getKey()))));
    }

    Measurement last() {
        return runs.get(runs.size() - 1);
    }

    /** Seconds for each operation in each run; without the runs whose score is not an exact, positive number. */
    double[] runCosts() {
        return runs.stream()
                .filter(run -> !run.primary().approximate())
                .mapToDouble(run -> run.unit().toCost(run.primary().score()))
                .filter(StoredCase::isCost)
                .toArray();
    }

    /** Each run on its own. */
    List<StoredCase> eachRun() {
        return runs.stream()
                .map(run -> new StoredCase(id, List.of(run), facts, null))
                .toList();
    }

    /** The least or the most that each run's cost can be, where a score of zero or a rough one hides the cost itself. */
    DoubleStream costBounds(boolean most) {
        return runs.stream().mapToDouble(run -> {
            Metric metric = run.primary();
            boolean higherScore = most != run.unit().isRate();
            if (metric.score() == 0
                    && !metric.approximate()
                    && higherScore
                    && run.unit().isRate()) {
                return run.unit().toCost(metric.forkMeans().isEmpty() ? SMALLEST_IN_CSV : NEXT_TO_NOTHING);
            }
            double rough = higherScore ? Math.max(SMALLEST_PRINTED, 10 * metric.score()) : metric.score() / 10;
            return run.unit().toCost(metric.approximate() || metric.score() == 0 ? rough : metric.score());
        });
    }

    double[] forkCosts() {
        return runs.stream()
                .flatMapToDouble(run -> run.primary().forkMeans().stream().mapToDouble(run.unit()::toCost))
                .filter(StoredCase::isCost)
                .toArray();
    }

    boolean contradictsItsRawData() {
        return runs.stream().anyMatch(Measurement::contradictsItsRawData);
    }

    private static boolean isCost(double cost) {
        return cost > 0 && Double.isFinite(cost);
    }
}
