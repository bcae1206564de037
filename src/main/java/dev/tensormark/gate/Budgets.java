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
import dev.tensormark.result.Unchecked;
import dev.tensormark.stats.Digits;
import dev.tensormark.stats.Percentiles;
import dev.tensormark.stats.Times;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Checks measurements against absolute ceilings, and rivals against their overheads. */
public final class Budgets {
    static final String ALLOCATION = "gc.alloc.rate.norm";
    private static final int DIGITS = 5;
    private static final Map<String, String> ACCURACY_FACTS = Map.of(
            GateRule.DEVIATION,
            "maxDeviation",
            GateRule.RELATIVE_DEVIATION,
            "maxRelativeDeviation",
            GateRule.SNR,
            "minSnrDb",
            GateRule.SCORE,
            "minScore");

    private Budgets() {}

    enum State {
        HELD,
        BROKEN,
        UNCHECKED
    }

    /** What became of one budget. */
    record Outcome(String sentence, State state) {}

    /** One sentence for each budget that a run keeps, with its figure. */
    public static List<String> held(Results results) {
        RunRecord run = results.run();
        if (run == null) {
            return List.of();
        }
        Policy policy = new Policy(0, run.gate());
        Set<CaseId> broken = brokenOverheads(run.gate(), run).keySet();
        return Stream.concat(
                        outcomes(results, run, State.HELD).stream(),
                        run.withStatus(CaseRecord.Status.OK).stream()
                                .filter(one -> !broken.contains(one.id()))
                                .flatMap(one -> overhead(policy, one, run).stream())
                                .flatMap(found -> policy.overheadFor(found.against(), found.id()).stream()
                                        .map(budget ->
                                                run.labels().apply(found.id()).replaceFirst("^\\S+ ", "")
                                                        + ": overhead is "
                                                        + found.asOverhead()
                                                        + (found.high() != null && found.high() <= 1 + budget
                                                                ? ", within "
                                                                : ", not proven over ")
                                                        + percent(budget) + ".")))
                .toList();
    }

    /** One sentence for each budget that a run breaks, with its case. A bare JMH file has no budgets. */
    public static List<String> broken(Results results) {
        RunRecord run = results.run();
        return run == null
                ? List.of()
                : Stream.concat(
                                outcomes(results, run, State.BROKEN).stream(),
                                brokenOverheads(run.gate(), run).entrySet().stream()
                                        .map(one -> run.labels().apply(one.getKey()) + ": " + one.getValue()))
                        .toList();
    }

    /** The budgets of a run that guarded nothing. */
    public static Unchecked unchecked(Results results) {
        RunRecord run = results.run();
        return run == null
                ? Unchecked.NOTHING
                : new Unchecked(outcomes(results, run, State.UNCHECKED), notReached(run.gate(), run));
    }

    /** One sentence for each budget whose case has no result, or whose overhead is not settled. */
    static List<String> notReached(List<GateRule> rules, RunRecord run) {
        if (RunRecord.BUILT_IN_PROFILES.contains(run.profile()) && rules.equals(run.gate())) {
            return List.of();
        }
        Function<CaseId, String> labels = run.labels();
        List<String> sentences = new ArrayList<>();
        for (GateRule rule : rules) {
            for (CaseRecord one :
                    run.cases().stream().filter(one -> rule.covers(one.id())).toList()) {
                rule.budgets().forEach((name, limit) -> {
                    Optional<String> why = one.status() != CaseRecord.Status.OK
                            ? Optional.of("the case is " + one.status() + ".")
                            : name.equals(GateRule.OVERHEAD)
                                    ? unsettled(overhead(new Policy(0, List.of(rule)), one, run), limit)
                                    : Optional.empty();
                    why.ifPresent(reason -> sentences.add(
                            "The " + name + " budget of " + labels.apply(one.id()) + " was not checked: " + reason));
                });
            }
        }
        return sentences;
    }

    /** An overhead is near the noise, so only its whole interval can break the budget. */
    static Map<CaseId, String> brokenOverheads(List<GateRule> rules, RunRecord run) {
        Policy policy = new Policy(0, rules);
        Map<CaseId, String> broken = new LinkedHashMap<>();
        for (CaseRecord one : run.withStatus(CaseRecord.Status.OK)) {
            overhead(policy, one, run)
                    .ifPresent(found -> policy.overheadFor(found.against(), found.id())
                            .filter(budget -> found.low() != null && found.low() > 1 + budget)
                            .ifPresent(budget -> broken.put(
                                    one.id(),
                                    "overhead is " + found.asOverhead() + " against "
                                            + run.labels().apply(found.against()) + ", over its budget of "
                                            + percent(budget) + ".")));
        }
        return broken;
    }

    /** Over all the runs that stored the case, which is held to the rules under this id. */
    static List<Outcome> outcomes(List<GateRule> rules, CaseId id, StoredCase stored) {
        return stored.runs().stream()
                .flatMap(run -> outcomes(rules, run.named(id), stored.facts()).stream())
                .distinct()
                .toList();
    }

    /** Only a run folder knows which cases took turns. */
    static List<String> overheadsWithoutARun(List<GateRule> rules, List<Results> stored) {
        return rules.stream()
                .filter(rule -> rule.budgets().containsKey(GateRule.OVERHEAD)
                        && stored.stream().allMatch(results -> results.run() == null)
                        && stored.stream().flatMap(Results::ids).anyMatch(rule::covers))
                .map(rule -> "The overhead budget for '" + rule.include()
                        + "' was not checked: that takes a run folder with rivals.")
                .toList();
    }

    private static List<Outcome> outcomes(List<GateRule> rules, Measurement measured, Map<String, Object> facts) {
        return rules.stream()
                .filter(rule -> rule.covers(measured.id()))
                .flatMap(rule -> rule.ceilings().entrySet().stream())
                .flatMap(budget -> check(budget.getKey(), budget.getValue(), measured, facts).stream())
                .toList();
    }

    private static List<String> outcomes(Results results, RunRecord run, State state) {
        Function<CaseId, String> labels = run.labels();
        Map<CaseId, Map<String, Object>> facts = new HashMap<>();
        run.cases().forEach(one -> facts.put(one.id(), one.facts()));
        return results.measurements().stream()
                .flatMap(one -> outcomes(run.gate(), one, facts.getOrDefault(one.id(), Map.of())).stream()
                        .filter(outcome -> outcome.state == state)
                        .map(outcome -> labels.apply(one.id()) + ": " + outcome.sentence))
                .toList();
    }

    /** Against the first of its rivals that its rule does not cover. */
    private static Optional<Comparison> overhead(Policy policy, CaseRecord one, RunRecord run) {
        return one.rival() == null
                ? Optional.empty()
                : Comparison.firstRival(
                                one,
                                run.withStatus(CaseRecord.Status.OK).stream()
                                        .filter(other -> policy.overheadFor(other.id(), one.id())
                                                .isPresent())
                                        .toList())
                        .flatMap(base -> Comparison.of(one, base));
    }

    private static Optional<String> unsettled(Optional<Comparison> overhead, double budget) {
        Double low = overhead.map(Comparison::low).orElse(null);
        if (low == null) {
            return Optional.of(
                    "that takes two rounds of turns with a case outside the rule. See run --compare, and give more forks.");
        }
        return overhead.filter(found -> low <= 1 + budget && found.ratio() > 1 + budget)
                .map(found -> "at " + found.asOverhead()
                        + " it looks over, but the rounds differ too much to tell. Give more forks.");
    }

    private static Optional<Outcome> check(
            String name, double ceiling, Measurement measured, Map<String, Object> facts) {
        if (name.equals(GateRule.MEMORY)) {
            OptionalDouble peak = ExtraMetric.MEMORY.in(facts);
            return peak.isEmpty()
                    ? uncheckable(name, "only a run of a model on Linux records its peak memory. Narrow the rule.")
                    : over(name, peak.getAsDouble(), ceiling / (1 << 20), size -> digits(size) + " MiB");
        }
        if (ACCURACY_FACTS.containsKey(name)) {
            return accuracy(name, ceiling, facts);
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
                .flatMap(found -> found.state == State.HELD && calls.total() < needed
                        ? uncheckable(
                                name,
                                "it needs " + needed + " samples and has " + calls.total() + ". Measure for longer.")
                        : Optional.of(found));
    }

    private static Optional<Outcome> accuracy(String budget, double limit, Map<String, Object> facts) {
        boolean score = budget.equals(GateRule.SCORE);
        String name = score ? budget : GateRule.DEVIATION;
        if (!(facts.get(ACCURACY_FACTS.get(budget)) instanceof Number found)) {
            boolean wrong = facts.entrySet().stream()
                    .anyMatch(fact -> fact.getKey().matches("output(@\\d+)?")
                            && Set.of("NaN", score ? "" : "differs").contains(String.valueOf(fact.getValue())));
            return wrong
                    ? Optional.of(new Outcome(
                            name
                                    + " is past any budget: an output holds NaN, or has another size than the reference's.",
                            State.BROKEN))
                    : uncheckable(
                            name,
                            score
                                    ? "no output was scored. Give the score parameter."
                                    : "no output was held against a reference.");
        }
        if (!facts.containsKey("referenceSha256")
                && String.valueOf(facts.get("precision")).contains("+")) {
            return uncheckable(
                    name,
                    "the model has a reduced precision of its own, and was held only against itself. Name its original with -p reference=FILE.");
        }
        String basis = Stream.of(
                        facts.containsValue("generated") || !facts.containsValue("given") ? "generated input" : null,
                        "untrained".equals(facts.get("weights")) ? "untrained weights" : null)
                .filter(Objects::nonNull)
                .collect(joining(" and "));
        return (switch (budget) {
                    case GateRule.SCORE -> under(name, found.doubleValue(), limit, Budgets::digits);
                    case GateRule.SNR ->
                        under("The signal-to-noise ratio", found.doubleValue(), limit, ratio -> digits(ratio) + " dB");
                    default ->
                        over(
                                name,
                                found.doubleValue(),
                                limit,
                                budget.equals(GateRule.DEVIATION) ? Budgets::digits : Budgets::percent);
                })
                .map(outcome -> basis.isEmpty()
                        ? outcome
                        : new Outcome(outcome.sentence + " That is on " + basis + ".", outcome.state));
    }

    private static String percent(double fraction) {
        return digits(100 * fraction) + "%";
    }

    private static Optional<Outcome> over(String name, double value, double ceiling, DoubleFunction<String> show) {
        if (!Double.isFinite(value)) {
            return uncheckable(name, "the result is " + value + ". Measure again.");
        }
        // A value equal to its ceiling can differ from it in the last bit after a change of unit.
        return against(name, show.apply(value), value <= ceiling * (1 + 1e-12) ? "" : "over", show.apply(ceiling));
    }

    private static Optional<Outcome> under(String name, double value, double floor, DoubleFunction<String> show) {
        return against(name, show.apply(value), value >= floor ? "" : "under", show.apply(floor));
    }

    private static Optional<Outcome> against(String name, String value, String beyond, String limit) {
        return Optional.of(new Outcome(
                name + " is " + value + ", " + (beyond.isEmpty() ? "within" : beyond) + " its budget of " + limit + ".",
                beyond.isEmpty() ? State.HELD : State.BROKEN));
    }

    private static Optional<Outcome> uncheckable(String name, String why) {
        return Optional.of(new Outcome("The " + name + " budget cannot be checked: " + why, State.UNCHECKED));
    }

    private static String time(double seconds) {
        return Times.format(seconds, DIGITS);
    }

    private static String digits(double value) {
        return Digits.plain(value, DIGITS);
    }
}
