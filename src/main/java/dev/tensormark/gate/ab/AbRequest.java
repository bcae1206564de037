package dev.tensormark.gate.ab;

import dev.tensormark.common.BadInputException;
import dev.tensormark.gate.Terms;
import dev.tensormark.measure.turns.TimeLimits;
import dev.tensormark.plan.Profile;
import dev.tensormark.plan.Selection;
import dev.tensormark.result.GateRule;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks {@code ab} to compare.
 *
 * @param profile whose cases and thresholds to use; {@link Profile#NONE} for every benchmark with its default values
 * @param proposed the rules of that profile as the change under test has them, which count only where they are stricter
 * @param vary to give the base one value of a parameter and the new side another
 * @param totalTime for all cases together, or null for no such limit
 * @param budgets whether the profile's budgets are asked for, which ab cannot check
 * @param explain whether to profile the cases that regress
 * @param steady whether to add the JVM options that make forks run alike
 */
public record AbRequest(
        Selection selection,
        Profile profile,
        List<GateRule> proposed,
        @Nullable Vary vary,
        Terms terms,
        TimeLimits limits,
        @Nullable Duration totalTime,
        boolean onlyChanged,
        boolean budgets,
        boolean explain,
        boolean steady) {

    /** The labels stand for the two values in the report, if there are any. */
    public record Vary(String name, String base, String next, List<String> labels) {
        /** Reads {@code NAME=A,B}. */
        public static Vary parse(String text) {
            String usage = "--vary needs a parameter and two values, as in --vary engine=onnxruntime,openvino";
            Map.Entry<String, List<String>> parsed = Selection.assignment(text, usage);
            if (parsed.getValue().size() != 2) {
                throw new BadInputException(usage + ", not '" + text + "'.");
            }
            return new Vary(
                    parsed.getKey(), parsed.getValue().get(0), parsed.getValue().get(1), List.of());
        }
    }

    public Duration longestFor(int cases) {
        return ObjectUtils.min(
                limits.limit().multipliedBy(cases), totalTime == null ? ChronoUnit.FOREVER.getDuration() : totalTime);
    }

    /** The varied parameter's value on the base side and on the new side; two empty maps if none is varied. */
    List<Map<String, String>> varied() {
        if (vary == null) {
            return List.of(Map.of(), Map.of());
        }
        if (selection.overrides().containsKey(vary.name)) {
            throw new BadInputException(vary.name + " is given with both --vary and -p. Leave out the -p.");
        }
        return List.of(Map.of(vary.name, vary.base), Map.of(vary.name, vary.next));
    }
}
