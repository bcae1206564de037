package dev.tensormark.report.reason;

import dev.tensormark.gate.BudgetResult;
import dev.tensormark.gate.Comparison;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Outcome;
import dev.tensormark.stats.Digits;
import dev.tensormark.stats.Times;

/** One budget's sentence, without the name of its case. */
public final class BudgetWording {
    private static final int DIGITS = 3;
    private static final int MOST_DIGITS = 9;

    private BudgetWording() {}

    static String of(BudgetResult result) {
        if (result instanceof BudgetResult.Compared compared) {
            return compared(compared);
        }
        if (result instanceof BudgetResult.OfAnOutput one) {
            return one.output().text();
        }
        if (result instanceof BudgetResult.Uncheckable lacking) {
            return "The " + name(lacking.budget()) + " budget cannot be checked: " + lack(lacking.lack());
        }
        if (result instanceof BudgetResult.TooFewSamples few) {
            return "The " + few.budget() + " budget cannot be checked: it needs " + few.needed() + " samples and has "
                    + few.samples() + ". Measure for longer.";
        }
        if (result instanceof BudgetResult.CaseNotMeasured unmeasured) {
            return "The " + name(unmeasured.budget()) + " budget was not checked: the case is " + unmeasured.status()
                    + ".";
        }
        if (result instanceof BudgetResult.Overhead overhead) {
            return overhead(overhead);
        }
        if (result instanceof BudgetResult.OverheadRegressed) {
            return "The overhead is over its budget, which is the threshold shown.";
        }
        throw ReasonWording.noWordsFor(result);
    }

    /** A figure near its limit gets as many digits as it takes to tell the two apart. */
    private static String compared(BudgetResult.Compared found) {
        String limit = figure(found.budget(), found.limit(), MOST_DIGITS);
        int digits = DIGITS;
        while (digits < MOST_DIGITS
                && figure(found.budget(), found.value(), digits)
                        .equals(figure(found.budget(), found.limit(), digits))) {
            digits++;
        }
        return subject(found.budget()) + " is " + figure(found.budget(), found.value(), digits) + ", "
                + (found.outcome() == Outcome.Decided.CLEARED ? "within" : "over") + " its budget of " + limit + ".";
    }

    private static String subject(String budget) {
        return switch (budget) {
            case GateRule.MISSES -> "The share of missed deadlines";
            case GateRule.MEMORY -> "Peak memory";
            case GateRule.BYTES_PER_CALL -> "The allocation of a call";
            case "mean" -> "The mean time";
            case "perCameraP50" -> "p50 for each camera";
            case "perCameraP95" -> "p95 for each camera";
            default -> budget;
        };
    }

    private static String overhead(BudgetResult.Overhead overhead) {
        Comparison found = overhead.found();
        return found == null
                ? "The overhead budget was not checked: that takes two forks timed in alternation with a case outside the rule. See run --compare."
                : "It adds " + found.asOverheadInWords() + " to " + overhead.against() + ". " + standing(overhead);
    }

    /** How an overhead that was measured stands to its budget. */
    public static String standing(BudgetResult.Overhead overhead) {
        String budget = "the " + ReasonWording.percent(overhead.limit()) + " budget.";
        if (overhead.outcome() instanceof Outcome.NotChecked) {
            return "This run is too short to check " + budget
                    + (overhead.isBinding() ? " Give the profile more forks." : "");
        }
        return "That is " + (overhead.outcome() == Outcome.Decided.CLEARED ? "within " : "over ") + budget;
    }

    private static String lack(BudgetResult.Uncheckable.Lack lack) {
        return switch (lack) {
            case PEAK_MEMORY -> "only a run of a model on Linux records its peak memory. Narrow the rule.";
            case DEADLINES -> "only a load test has deadlines. Narrow the rule, or give pacedMillis.";
            case ALLOCATION -> "the results have no gc.alloc.rate.norm. Measure with the gc profiler.";
            case SINGLE_CALLS -> "the results hold no single calls. Use JMH's JSON of sample mode, or narrow the rule.";
            case CAMERAS -> "only inference has cameras. Narrow the rule.";
            case SCORE -> "no output was scored. Give the score parameter a measure that suits the outputs.";
            case REFERENCE -> "no output was held against a reference.";
            case ORIGINAL_MODEL ->
                "the model has a reduced precision of its own, and was held only against itself. Name its original with -p reference=FILE.";
            case EXACT_FIGURE -> "the result is approximate or not a number. Measure again, and save JMH's JSON.";
            case THREADS -> "a text table does not say how many threads shared this throughput. Use JMH's JSON or CSV.";
            case AGREEING_RAW_DATA -> "the score does not agree with its own raw data. Use the file as JMH wrote it.";
        };
    }

    /** A profile calls all three limits on a model's error by one name. */
    private static String name(String budget) {
        return budget.equals(GateRule.RELATIVE_DEVIATION) || budget.equals(GateRule.SNR) ? GateRule.DEVIATION : budget;
    }

    private static String figure(String budget, double value, int digits) {
        return switch (budget) {
            case GateRule.MEMORY -> Digits.plain(value / (1 << 20), digits) + " MiB";
            case GateRule.BYTES_PER_CALL -> Digits.plain(value, Math.max(digits, MOST_DIGITS)) + " B";
            case GateRule.MISSES -> Digits.plain(100 * value, digits) + "%";
            default -> Times.format(value, digits);
        };
    }
}
