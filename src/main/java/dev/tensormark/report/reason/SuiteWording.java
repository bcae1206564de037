package dev.tensormark.report.reason;

import dev.tensormark.common.Quantities;
import dev.tensormark.gate.ExtraMetric;
import dev.tensormark.gate.SuiteReason;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Measurement;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** The sentences on what a whole command left unchecked, or failed in. */
final class SuiteWording {
    private SuiteWording() {}

    static String of(SuiteReason reason) {
        if (reason instanceof SuiteReason.Plain plain) {
            return switch (plain) {
                case SAME_RESULTS -> "Both sides are the same results, so this shows nothing.";
                case BASE_WAS_BUSY ->
                    "The base was measured on a busy machine, so it can hide a slowdown. Measure it again, or use ab.";
                case MATCHED_BY_ORDER ->
                    "Some cases differ only in a secret, which is not stored, so they were matched by their order.";
                case NOTHING_MEASURED ->
                    "No case can run here, so nothing was measured. The devices command lists what is here.";
            };
        }
        if (reason instanceof SuiteReason.SidesDiffer sides) {
            return sides.aspect().equals(Measurement.SECRETS)
                    ? "The sides' JVM options differ, perhaps in a value that is masked."
                    : "The sides differ in " + sides.aspect() + ": " + values(sides.base()) + " in the base, "
                            + values(sides.next()) + " in the new.";
        }
        if (reason instanceof SuiteReason.OutOfTotalTime late) {
            return "The total time ran out with " + late.cases() + (late.cases() == 1 ? " case" : " cases")
                    + " undecided that a pass needs. Give about --total-time " + Quantities.roundUp(late.needed())
                    + ".";
        }
        if (reason instanceof SuiteReason.Untraced untraced) {
            return (untraced.cases() == 1
                            ? "The gate could not see which code one case runs, so any change affects it. It is "
                            : "The gate could not see which code " + untraced.cases()
                                    + " cases run, so any change affects them. The first is ")
                    + untraced.label() + ": " + untraced.why();
        }
        if (reason instanceof SuiteReason.NotBuilt left) {
            return "The build does not list the benchmarks in " + left.first()
                    + (left.files() == 1 ? "" : " and " + (left.files() - 1) + " more")
                    + ", so they were not compared. If they should be, give a --build and a --cp that hold them.";
        }
        if (reason instanceof SuiteReason.ResultsNotRead unread) {
            return unread.example()
                    + " was not compared, since other results lie above it. Give a folder with only the results to compare.";
        }
        if (reason instanceof SuiteReason.RuleCoversNoCase idle) {
            GateRule rule = idle.rule();
            return "The gate rule for '" + rule.include() + "'"
                    + (rule.params().isEmpty() ? "" : " with " + rule.params()) + " covers no case here.";
        }
        if (reason instanceof SuiteReason.NoCaseHasMetric unused) {
            return "No case was judged by " + unused.metric() + ", which needs " + needs(unused.metric());
        }
        if (reason instanceof SuiteReason.BudgetsUnderAb left) {
            return "ab judges changes only, so the budgets " + String.join(", ", left.budgets()) + " for '"
                    + left.rule().include()
                    + "' were not checked. Check them with run or compare, and give ab --no-budgets.";
        }
        if (reason instanceof SuiteReason.OverheadNeedsARun overhead) {
            return "The overhead budget for '" + overhead.rule().include()
                    + "' was not checked: that takes a run folder from run --compare.";
        }
        if (reason instanceof SuiteReason.CheckedOnGeneratedInput noise) {
            return "Generated input cannot show what int8 loses on real data, and the inputs were: " + noise.inputs()
                    + ". Give samples or a constant for each, as in -p inputs=NAME=each:FILE.npy or NAME=pictures:FOLDER, or give --allow-generated-input.";
        }
        if (reason instanceof SuiteReason.PacedRunTooShort paced) {
            return "A load test of under " + Quantities.format(paced.least())
                    + " is too short to confirm the answer. Give --duration 30s.";
        }
        if (reason instanceof SuiteReason.Unavailable unavailable) {
            return unavailable.label() + " is unavailable" + (unavailable.onOneSide() ? " on one side" : "")
                    + " and was not measured: " + unavailable.why();
        }
        if (reason instanceof SuiteReason.RequiredUnavailable required) {
            return required.name() + " is required, but " + required.label() + " is unavailable: " + required.why();
        }
        if (reason instanceof SuiteReason.CasesFailed cases) {
            return cases.failed() + " of " + cases.all()
                    + " cases failed. Their finished forks are kept, and run --resume tries again.";
        }
        throw ReasonWording.noWordsFor(reason);
    }

    private static String needs(ExtraMetric metric) {
        if (metric.isAFact()) {
            return "a model's benchmark under run or ab.";
        }
        return metric.isATail()
                ? "a benchmark in sample mode, and for compare its JSON."
                : "results with JMH's gc profiler.";
    }

    private static String values(Set<String> values) {
        return StringUtils.abbreviate(String.join(" or ", values), 200);
    }
}
