package dev.tensormark.report.reason;

import dev.tensormark.gate.BudgetResult;
import dev.tensormark.gate.Comparison;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Outcome;
import dev.tensormark.stats.Digits;
import dev.tensormark.stats.Times;

/** One budget's sentence, without the name of its case. */
final class BudgetWording {
    private static final int DIGITS = 5;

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

    private static String compared(BudgetResult.Compared found) {
        return found.budget() + " is " + figure(found.budget(), found.value()) + ", "
                + (found.outcome() == Outcome.Decided.CLEARED ? "within" : "over") + " its budget of "
                + figure(found.budget(), found.limit()) + ".";
    }

    private static String overhead(BudgetResult.Overhead overhead) {
        Comparison found = overhead.found();
        String limit = ReasonWording.percent(overhead.limit());
        if (found == null) {
            return "The overhead budget was not checked: that takes two rounds of turns with a case outside the rule. See run --compare.";
        }
        String figure = "overhead is " + found.asOverhead();
        if (overhead.outcome() instanceof Outcome.NotChecked) {
            return figure + ". The run is too short to check its budget of " + limit
                    + (overhead.isBinding() ? ". Give more forks." : ".");
        }
        return overhead.outcome() == Outcome.Decided.CLEARED
                ? figure + ", within " + limit + "."
                : figure + " against " + overhead.against() + ", over its budget of " + limit + ".";
    }

    private static String lack(BudgetResult.Uncheckable.Lack lack) {
        return switch (lack) {
            case PEAK_MEMORY -> "only a run of a model on Linux records its peak memory. Narrow the rule.";
            case DEADLINES -> "only a paced run of a load has deadlines. Narrow the rule, or give pacedMillis.";
            case ALLOCATION -> "the results have no gc.alloc.rate.norm. Measure with the gc profiler.";
            case SINGLE_CALLS -> "the results hold no single calls. Use JMH's JSON of sample mode, or narrow the rule.";
            case CAMERAS -> "only inference has cameras. Narrow the rule.";
            case SCORE -> "no output was scored. Give the score parameter a measure that suits the outputs.";
            case REFERENCE -> "no output was held against a reference.";
            case ORIGINAL_MODEL ->
                "the model has a reduced precision of its own, and was held only against itself. Name its original with -p reference=FILE.";
            case EXACT_FIGURE -> "the result is approximate or not a number. Measure again, and save JMH's JSON.";
            case AGREEING_RAW_DATA -> "the score does not agree with its own raw data. Use the file as JMH wrote it.";
        };
    }

    /** A profile calls all three limits on a model's error by one name. */
    private static String name(String budget) {
        return budget.equals(GateRule.RELATIVE_DEVIATION) || budget.equals(GateRule.SNR) ? GateRule.DEVIATION : budget;
    }

    private static String figure(String budget, double value) {
        return switch (budget) {
            case GateRule.MEMORY -> Digits.plain(value / (1 << 20), DIGITS) + " MiB";
            case GateRule.BYTES_PER_CALL -> Digits.plain(value, DIGITS) + " B";
            case GateRule.MISSES -> ReasonWording.percent(value);
            default -> Times.format(value, DIGITS);
        };
    }
}
