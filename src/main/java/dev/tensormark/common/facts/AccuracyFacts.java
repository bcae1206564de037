package dev.tensormark.common.facts;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a model's accuracy figures rest on. A stored run may lack any of it.
 *
 * @param referenceSha256 null where the model was held against its own file
 * @param inputData {@link #GENERATED}, or {@link #GIVEN} if the user's files hold all that varies
 * @param checkedCalls over how many calls the figures were taken
 * @param weightsAsInputs null if the file lists none
 * @param uncarriedState the {@code inputs} entries that would carry what looks like state and got random values
 */
public record AccuracyFacts(
        @Nullable String referenceSha256,
        @Nullable String inputData,
        @Nullable Integer checkedCalls,
        @Nullable Integer weightsAsInputs,
        @Nullable String uncarriedState) {
    public static final String GENERATED = "generated";
    public static final String GIVEN = "given";

    public static AccuracyFacts of(Map<String, Object> stored) {
        return Facts.read(stored, AccuracyFacts.class);
    }

    public static boolean isFromGeneratedInput(Map<String, Object> stored) {
        String data = of(stored).inputData;
        return data == null ? InferenceFacts.of(stored).inputsSha256() == null : data.equals(GENERATED);
    }

    /** What must be said beside any figure, such as {@code generated input and untrained weights}. */
    public static String basis(Map<String, Object> stored) {
        return (isFromGeneratedInput(stored) ? "generated input" : "your input")
                + ("untrained".equals(InferenceFacts.of(stored).weights()) ? " and untrained weights" : "");
    }

    /** Whether the file computes at a reduced precision of its own, and no original was named to show what that costs. */
    public static boolean lacksItsOriginal(Map<String, Object> stored) {
        return of(stored).referenceSha256 == null
                && String.valueOf(InferenceFacts.of(stored).precision()).contains("+");
    }

    /** Whether the check repeated the very computation that it checked, so that no difference says nothing. */
    public static boolean isAgainstItself(String engine, Map<String, Object> stored) {
        InferenceFacts facts = InferenceFacts.of(stored);
        return of(stored).referenceSha256 == null
                && engine.equals("onnxruntime")
                && "cpu".equals(facts.device())
                && String.valueOf(facts.precision()).startsWith("f32");
    }

    /** On weights that are listed as inputs and on state that is not carried, each with its cure. */
    public Optional<String> adviceOnInputs() {
        return Stream.concat(
                        Stream.ofNullable(weightsAsInputs)
                                .map(
                                        count -> "The model lists " + count
                                                + " weights as inputs, which keeps ONNX Runtime from optimizing it. The command model optimize cures that."),
                        Stream.ofNullable(uncarriedState)
                                .map(entries ->
                                        "The model seems to stream, and was timed on random state. To carry its state, add to inputs: "
                                                + entries))
                .reduce((first, second) -> first + " " + second);
    }
}
