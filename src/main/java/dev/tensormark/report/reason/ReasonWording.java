package dev.tensormark.report.reason;

import dev.tensormark.gate.BudgetResult;
import dev.tensormark.gate.CaseReason;
import dev.tensormark.gate.OutputReason;
import dev.tensormark.gate.Reason;
import dev.tensormark.gate.SuiteReason;
import dev.tensormark.stats.Digits;

/** Puts each reason into words. */
public final class ReasonWording implements Reason.Wording {
    @Override
    public String of(Reason reason) {
        if (reason instanceof CaseReason ofACase) {
            return CaseWording.of(ofACase);
        }
        if (reason instanceof OutputReason output) {
            return OutputWording.of(output);
        }
        return reason instanceof BudgetResult budget ? BudgetWording.of(budget) : SuiteWording.of((SuiteReason) reason);
    }

    /** Java 17 cannot check that a chain of {@code instanceof} is whole, so a test does. */
    static IllegalArgumentException noWordsFor(Reason reason) {
        return new IllegalArgumentException("No words for " + reason);
    }

    static String percent(double fraction) {
        return Digits.plain(100 * fraction, 5) + "%";
    }
}
