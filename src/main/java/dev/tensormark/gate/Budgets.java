package dev.tensormark.gate;

import static java.util.stream.Collectors.joining;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Histogram;
import dev.tensormark.result.Measurement;
import dev.tensormark.result.Metric;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunRecord;
import dev.tensormark.stats.Digits;
import dev.tensormark.stats.Percentiles;
import dev.tensormark.stats.Times;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Checks a measurement against absolute ceilings. One that cannot be checked is broken too: it would guard nothing. */
public final class Budgets {
    static final String ALLOCATION = "gc.alloc.rate.norm";

    private static final int DIGITS = 5;

    private Budgets() {}

    /** One sentence for each budget that a run breaks, with its case. A bare JMH file has no budgets. */
    public static List<String> broken(Results results) {
        RunRecord run = results.run();
        if (run == null) {
            return List.of();
        }
        Function<CaseId, String> labels = run.labels();
        Map<CaseId, Map<String, Object>> facts = new HashMap<>();
        run.cases().forEach(one -> facts.put(one.id(), one.facts()));
        return Stream.concat(
                        results.measurements().stream()
                                .flatMap(one -> broken(run.gate(), one, facts.getOrDefault(one.id(), Map.of())).stream()
                                        .map(budget -> labels.apply(one.id()) + ": " + budget)),
                        brokenOverheads(run, labels))
                .toList();
    }

    /** One sentence for each budget that guarded nothing, since its case has no result or no rival. */
    public static List<String> unchecked(List<GateRule> rules, RunRecord run) {
        Function<CaseId, String> labels = run.labels();
        List<String> sentences = new ArrayList<>();
        for (GateRule rule : rules) {
            for (CaseRecord one :
                    run.cases().stream().filter(one -> rule.covers(one.id())).toList()) {
                boolean measured = one.status() == CaseRecord.Status.OK;
                boolean paired = run.withStatus(CaseRecord.Status.OK).stream()
                        .filter(other -> !rule.covers(other.id()))
                        .flatMap(other -> Comparison.of(one, other).stream())
                        .anyMatch(found -> found.low() != null);
                rule.budgets().keySet().stream()
                        .filter(name -> !measured || (name.equals(GateRule.OVERHEAD) && !paired))
                        .forEach(name -> sentences.add(
                                "The " + name + " budget of " + labels.apply(one.id()) + " was not checked: "
                                        + (measured
                                                ? "that takes two rounds of turns with a case outside the rule. See run --compare, and give more forks."
                                                : "the case is " + one.status() + ".")));
            }
        }
        return sentences;
    }

    /** An overhead is near the noise, so only its whole interval can break the budget. */
    private static Stream<String> brokenOverheads(RunRecord run, Function<CaseId, String> labels) {
        Policy policy = new Policy(0, run.gate());
        List<CaseRecord> rivals = run.withStatus(CaseRecord.Status.OK).stream()
                .filter(one -> one.rival() != null)
                .toList();
        return rivals.stream()
                .flatMap(one -> Comparison.firstRival(
                        one,
                        rivals.stream()
                                .filter(other ->
                                        policy.overheadFor(other.id(), one.id()).isPresent())
                                .toList())
                        .flatMap(base -> Comparison.of(one, base))
                        .stream())
                .flatMap(found -> policy
                        .overheadFor(found.against(), found.id())
                        .filter(budget -> found.low() != null && found.low() > 1 + budget)
                        .map(budget -> labels.apply(found.id()) + ": overhead is " + found.asOverhead() + " against "
                                + labels.apply(found.against()) + ", over its budget of " + digits(100 * budget) + "%.")
                        .stream());
    }

    /** One sentence for each budget that the measurement breaks. */
    public static List<String> broken(List<GateRule> rules, Measurement measured) {
        return broken(rules, measured, Map.of());
    }

    static List<String> broken(List<GateRule> rules, Measurement measured, Map<String, Object> facts) {
        return rules.stream()
                .filter(rule -> rule.covers(measured.id()))
                .flatMap(rule -> rule.ceilings().entrySet().stream())
                .flatMap(budget -> check(budget.getKey(), budget.getValue(), measured, facts).stream())
                .toList();
    }

    private static Optional<String> check(
            String name, double ceiling, Measurement measured, Map<String, Object> facts) {
        if (name.equals(GateRule.MEMORY)) {
            OptionalDouble peak = Aspect.MEMORY.in(facts);
            return peak.isEmpty()
                    ? uncheckable(name, "only a run of a model on Linux records its peak memory. Narrow the rule.")
                    : over(name, peak.getAsDouble(), ceiling / (1 << 20), size -> digits(size) + " MiB");
        }
        if (name.equals(GateRule.DEVIATION) || name.equals(GateRule.RELATIVE_DEVIATION)) {
            return deviation(name.equals(GateRule.RELATIVE_DEVIATION), ceiling, facts);
        }
        if (name.equals(GateRule.MISSES)) {
            return facts.get("maxMissRate") instanceof Number rate
                    ? over(name, rate.doubleValue(), ceiling, Budgets::percent)
                    : uncheckable(
                            name, "only a paced run of a load has deadlines. Narrow the rule, or give pacedMillis.");
        }
        if (name.equals(GateRule.BYTES_PER_CALL)) {
            Metric allocated = measured.secondary().get(ALLOCATION);
            return allocated == null
                    ? uncheckable(name, "the results have no " + ALLOCATION + ". Measure with the gc profiler.")
                    // JMH's own allocation adds a fraction of a byte to a call that allocates nothing.
                    : over(name, Math.rint(allocated.score()), ceiling, bytes -> digits(bytes) + " B");
        }
        if (name.equals("mean")) {
            return over(name, measured.unit().toCost(measured.primary().score()), ceiling, Budgets::time);
        }
        Histogram calls = measured.calls();
        int divisor = name.startsWith("perCamera") ? measured.cameras() : 1;
        if (calls == null) {
            return uncheckable(
                    name, "the results hold no single calls. Use JMH's JSON of sample mode, or narrow the rule.");
        }
        if (divisor == 0) {
            return uncheckable(name, "only inference has cameras. Narrow the rule.");
        }
        int percent = Integer.parseInt(StringUtils.right(name, 2));
        double seconds = measured.unit().toCost(Percentiles.of(percent, calls.values(), calls.counts())) / divisor;
        int needed = Percentiles.samplesNeeded(percent);
        return over(name, seconds, ceiling, Budgets::time)
                .or(() -> calls.total() < needed
                        ? uncheckable(
                                name,
                                "it needs " + needed + " samples and has " + calls.total() + ". Measure for longer.")
                        : Optional.empty());
    }

    private static Optional<String> deviation(boolean relative, double ceiling, Map<String, Object> facts) {
        String name = GateRule.DEVIATION;
        if (!(facts.get(relative ? "maxRelativeDeviation" : "maxDeviation") instanceof Number found)) {
            return uncheckable(name, "no output was held against a reference, or one holds NaN or has another size.");
        }
        if (!facts.containsKey("referenceSha256")
                && String.valueOf(facts.get("precision")).contains("+")) {
            return uncheckable(
                    name,
                    "the model has a reduced precision of its own, and was held only against itself. Name its original with -p reference=FILE.");
        }
        String basis = Stream.of(
                        "given".equals(facts.get("inputData")) ? null : "generated input",
                        "untrained".equals(facts.get("weights")) ? "untrained weights" : null)
                .filter(Objects::nonNull)
                .collect(joining(" and "));
        return over(name, found.doubleValue(), ceiling, relative ? Budgets::percent : Budgets::digits)
                .map(sentence -> basis.isEmpty() ? sentence : sentence + " That is on " + basis + ".");
    }

    private static String percent(double fraction) {
        return digits(100 * fraction) + "%";
    }

    private static Optional<String> over(String name, double value, double ceiling, DoubleFunction<String> show) {
        if (!Double.isFinite(value)) {
            return uncheckable(name, "the result is " + value + ". Measure again.");
        }
        // A value equal to its ceiling can differ from it in the last bit after a change of unit.
        return value <= ceiling * (1 + 1e-12)
                ? Optional.empty()
                : Optional.of(name + " is " + show.apply(value) + ", over its budget of " + show.apply(ceiling) + ".");
    }

    private static Optional<String> uncheckable(String name, String why) {
        return Optional.of("The " + name + " budget cannot be checked: " + why);
    }

    private static String time(double seconds) {
        return Times.format(seconds, DIGITS);
    }

    private static String digits(double value) {
        return Digits.plain(value, DIGITS);
    }
}
