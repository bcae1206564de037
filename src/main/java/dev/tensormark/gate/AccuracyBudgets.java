package dev.tensormark.gate;

import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.common.facts.OutputFacts;
import dev.tensormark.common.facts.OutputFinding;
import dev.tensormark.common.facts.OutputRuling;
import dev.tensormark.gate.BudgetResult.Uncheckable.Lack;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.GateRule;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds each output of a case's models against a rule's budgets on accuracy. */
final class AccuracyBudgets {
    /** A box of several models stores each one's facts as {@code NAME@1}, {@code NAME@2} and so on. */
    private static final Pattern OF_A_MODEL = Pattern.compile("(?s)(.*)@(\\d+)");

    private AccuracyBudgets() {}

    static Stream<BudgetResult> of(AccuracyLimit limit, CaseId id, Map<String, Object> facts) {
        if (limit.equals(AccuracyLimit.NONE)) {
            return Stream.empty();
        }
        List<Map<String, Object>> models = byModel(facts);
        boolean mixed = limit.score() != null
                && models.stream().map(AccuracyBudgets::isScored).distinct().count() > 1;
        // In one box, the score is for the models that have one, and the tolerance for the others.
        return models.stream()
                .flatMap(model -> ofOneModel(
                        !mixed
                                ? limit
                                : isScored(model) ? AccuracyLimit.NONE.withScore(limit.score()) : limit.withScore(null),
                        id,
                        model));
    }

    private static Stream<BudgetResult> ofOneModel(AccuracyLimit limit, CaseId id, Map<String, Object> facts) {
        List<OutputRuling> rulings = limit.judge(facts);
        Lack lack = lack(limit, facts, rulings);
        Stream<BudgetResult> each = OutputReason.of(rulings).stream()
                .filter(output -> lack == null
                        || output.ruling().ground() == OutputRuling.Ground.WRONG
                        || (lack == Lack.SCORE && output.ruling().isFailed()))
                .map(output -> new BudgetResult.OfAnOutput(id, output));
        String budget = lack == Lack.SCORE || !limit.hasATolerance() ? GateRule.SCORE : GateRule.DEVIATION;
        // An output that holds NaN is not scored, and its failure says it all.
        return lack == null || OutputFinding.NAN.isIn(facts)
                ? each
                : Stream.concat(each, Stream.of(new BudgetResult.Uncheckable(id, budget, lack)));
    }

    /** What keeps the limit from being checked at all, or null. */
    private static @Nullable Lack lack(AccuracyLimit limit, Map<String, Object> facts, List<OutputRuling> rulings) {
        if (limit.score() != null && !isScored(facts)) {
            return Lack.SCORE;
        }
        if (rulings.stream()
                .allMatch(
                        ruling -> ruling.output().compared() == OutputFacts.Kind.NO_REFERENCE && !ruling.isCleared())) {
            return Lack.REFERENCE;
        }
        return AccuracyFacts.lacksItsOriginal(facts) ? Lack.ORIGINAL_MODEL : null;
    }

    private static boolean isScored(Map<String, Object> facts) {
        return InferenceFacts.of(facts).minScore() != null;
    }

    private static List<Map<String, Object>> byModel(Map<String, Object> facts) {
        if (!facts.containsKey("output@1")) {
            return List.of(facts);
        }
        Map<String, Map<String, Object>> models = new TreeMap<>();
        facts.forEach((key, value) -> {
            Matcher parts = OF_A_MODEL.matcher(key);
            if (parts.matches()) {
                // An output keeps its model's number in its name, since two models can have outputs of one name.
                models.computeIfAbsent(parts.group(2), first -> new TreeMap<>())
                        .put(key.contains(":") ? key : parts.group(1), value);
            }
        });
        return List.copyOf(models.values());
    }
}
