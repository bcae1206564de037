package dev.tensormark.report;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.ShellWords;
import dev.tensormark.gate.CaseReason;
import dev.tensormark.report.content.Comment;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Verdicts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ObjectUtils;

/** What to do about a gate that failed. */
final class VerdictAdvice {

    private static final int MOST_ACCEPTANCES = 20;

    private VerdictAdvice() {}

    /** The cases are those of the verdicts, worst first. */
    static List<String> of(Verdicts verdicts, List<CaseVerdict> cases) {
        List<String> lines = new ArrayList<>();
        if (cases.stream().anyMatch(verdict -> !verdict.brokenBudgets().isEmpty())) {
            lines.add("Bring each case within its budget, or change that budget in the profile.");
        }
        if (cases.stream()
                .anyMatch(
                        verdict -> verdict.verdict() == Verdict.MISSING && !CaseReason.isARemoval(verdict.reason()))) {
            lines.add("A missing case did not run on the new side. Fix what its note names.");
        }
        if (cases.stream().anyMatch(verdict -> CaseReason.isABrokenModel(verdict.reason()))) {
            lines.add("The new model cannot take the old one's place. Fix what the notes name, and export it again.");
        }
        if (cases.stream().anyMatch(VerdictAdvice::canBeExplained)) {
            lines.add("To see where the extra time goes, run ab with --explain.");
        }
        List<String> acceptances = acceptances(verdicts, cases);
        if (!acceptances.isEmpty()) {
            lines.add("If the change is intended, accept it by adding this to "
                    + (verdicts.isAgainstACommit() ? "the message of one of its commits:" : "the command:"));
            lines.addAll(acceptances);
        }
        return lines;
    }

    /** Only a mean time has pairs of forks, and one that was profiled already has its causes. */
    private static boolean canBeExplained(CaseVerdict verdict) {
        return verdict.verdict() == Verdict.REGRESSED
                && !verdict.pairs().isEmpty()
                && verdict.explanation().causes() == null;
    }

    /** A line for each benchmark that regressed or is gone, with a limit that leaves room for the next run's noise. */
    private static List<String> acceptances(Verdicts verdicts, List<CaseVerdict> cases) {
        Map<String, Double> limits = new LinkedHashMap<>();
        for (CaseVerdict verdict : cases) {
            if ((verdict.verdict() == Verdict.REGRESSED || CaseReason.isARemoval(verdict.reason()))
                    && verdict.fails()
                    && !CaseReason.isABrokenModel(verdict.reason())
                    && verdict.brokenBudgets().isEmpty()) {
                double ratio = requireNonNullElse(verdict.estimate().ratio(), Double.POSITIVE_INFINITY);
                limits.merge(
                        verdict.id().shortName(),
                        ObjectUtils.median(
                                1.1 * ratio,
                                requireNonNullElse(verdict.estimate().high(), ratio),
                                1.25 * ratio),
                        Math::max);
            }
        }
        return limits.entrySet().stream()
                .limit(MOST_ACCEPTANCES)
                .map(limit -> "\\b" + ShellWords.pattern(limit.getKey()) + "$"
                        + (limit.getValue() > 100 ? "" : " " + 5 * (long) Math.ceil(20 * (limit.getValue() - 1)) + "%"))
                .map(text -> Comment.VERBATIM
                        + (verdicts.isAgainstACommit()
                                ? VerdictDocument.TRAILER + ": " + text
                                : "--accept " + ShellWords.quote(text)))
                .toList();
    }
}
