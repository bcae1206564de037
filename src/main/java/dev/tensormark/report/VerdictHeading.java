package dev.tensormark.report;

import dev.tensormark.gate.CaseReason;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Changes;
import dev.tensormark.result.Outcome;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The sentences above the table of verdicts: the answer, what qualifies it, and what was compared. */
record VerdictHeading(Verdicts verdicts, Strictness strictness) {

    /** Such as {@code Failed: 1 regressed, 3 unchanged.} */
    String answer() {
        List<String> counts = new ArrayList<>();
        verdicts.cases().stream()
                .sorted(Comparator.comparing(CaseVerdict::verdict).thenComparing(Changes::verdict))
                .collect(Collectors.groupingBy(Changes::verdict, LinkedHashMap::new, Collectors.counting()))
                .forEach((word, count) -> counts.add(count + " " + word));
        long overBudget = count(verdict -> !verdict.brokenBudgets().isEmpty());
        if (overBudget > 0) {
            counts.add(0, overBudget + " with a broken budget");
        }
        counts.addAll(LeftOutTables.counts(verdicts.notMeasured(), verdicts.selected()));
        return outcome() + ": " + (counts.isEmpty() ? "no cases" : String.join(", ", counts)) + "."
                + (verdicts.shard() == null ? "" : " Shard " + verdicts.shard() + ".");
    }

    /** Why it is no pass, what a pass covers, and what was not checked. */
    List<String> qualifications() {
        List<String> lines = new ArrayList<>();
        if (!verdicts.fail()) {
            whyUndecided().ifPresent(lines::add);
        }
        if (verdicts.selected() != null
                && !verdicts.cases().isEmpty()
                && verdicts.count(Verdict.ACCEPTED) == 0
                && Strictness.STRICT.conclude(verdicts.outcomes()) == Outcome.Decided.CLEARED) {
            lines.add("Each changed method that a benchmark runs was timed in the cases that depend on it most.");
        }
        lines.addAll(verdicts.unchecked().all());
        return lines;
    }

    List<String> sides() {
        return List.of("Base: " + verdicts.baseSource(), "New: " + verdicts.newSource());
    }

    List<String> warnings() {
        return verdicts.warnings().stream().map("Warning: "::concat).toList();
    }

    /** Empty unless the gate added JVM options of its own. */
    List<String> addedOptions() {
        return verdicts.addedJvmOptions().isEmpty()
                ? List.of()
                : List.of("To reduce noise, the forks of both sides got these JVM options in avgt and thrpt mode: "
                        + String.join(" ", verdicts.addedJvmOptions()) + ". --plain-forks leaves them out.");
    }

    /** Even where the exit status lets it pass, a comparison that decided no more than half must not read as a pass. */
    boolean readsAsUndecided() {
        long undecided = verdicts.count(Verdict.INCONCLUSIVE);
        return strictness.isUndecided(verdicts) || (undecided > 0 && 2 * undecided >= compared());
    }

    private String outcome() {
        long undecided = verdicts.count(Verdict.INCONCLUSIVE);
        if (verdicts.fail()) {
            return "Failed";
        }
        if (verdicts.cases().isEmpty() && !verdicts.notMeasured().isEmpty() && !strictness.isUndecided(verdicts)) {
            return "Nothing to measure";
        }
        if (readsAsUndecided()) {
            return "Undecided";
        }
        // A slowdown that was accepted is still one.
        String passed = verdicts.count(Verdict.ACCEPTED) > 0 ? "Passed" : "No regression found";
        return undecided == 0 ? passed : passed + ", but " + undecided + " of " + compared() + " undecided";
    }

    private Optional<String> whyUndecided() {
        long open = verdicts.count(Verdict.INCONCLUSIVE);
        long suspects = count(Strictness.SUSPECTS_ONLY::holdsBack);
        String advice = " The notes below say what would settle that";
        if (suspects > 0 && suspects == count(one -> CaseReason.OfAnOutput.NOT_CHECKED.equals(one.reason()))) {
            return Optional.of(
                    suspects + (suspects == 1 ? " output was" : " outputs were") + " not checked." + advice + ".");
        }
        if (suspects > 0) {
            return Optional.of(suspects + (suspects == 1 ? " case looks" : " cases look")
                    + " slower than the threshold allows, did not finish warming up, or could not be measured." + advice
                    + ".");
        }
        return open > 0 && strictness == Strictness.STRICT
                ? Optional.of("No case looks slower than its threshold, but a slowdown is not ruled out for " + open
                        + "." + advice + ", and --suspects-only lets it pass.")
                : Optional.empty();
    }

    private long compared() {
        return verdicts.cases().size() - verdicts.count(Verdict.ADDED);
    }

    private long count(Predicate<CaseVerdict> which) {
        return verdicts.cases().stream().filter(which).count();
    }
}
