package dev.tensormark.serve.input;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Values;
import dev.tensormark.serve.graph.Port;
import java.util.List;
import java.util.regex.Pattern;

/** What an input of a text model holds for each token. A file does not say, so its name decides. */
public enum TokenRole {
    IDS,
    MASK,
    TYPES,
    POSITIONS;

    private static final Pattern TYPE_IDS = Pattern.compile(".*(type|segment).*");

    public static TokenRole of(Port input) {
        String name = Values.fold(input.name());
        if (name.contains("mask")) {
            return MASK;
        }
        return TYPE_IDS.matcher(name).matches() ? TYPES : name.contains("position") ? POSITIONS : IDS;
    }

    /** @throws BadInputException unless a text can fill all of these inputs that are no constants */
    static void check(List<Input> inputs) {
        List<Input> ids = inputs.stream()
                .filter(input -> input.constant().isEmpty() && (!input.length().exists() || of(input.port()) == IDS))
                .toList();
        boolean fits = ids.size() == 1
                && ids.get(0).length().exists()
                && !ids.get(0).type().isFloating()
                && ids.get(0).shape().sizes().size() <= 2;
        if (!fits) {
            throw new BadInputException(
                    "A text fills one input of token ids, and a mask, type ids and position ids beside it. This model takes "
                            + inputs.stream()
                                    .map(input ->
                                            input.name() + " " + input.port().describeAxes())
                                    .toList()
                            + ". Give any other input a constant, or give arrays in place of texts.");
        }
        if (!ids.get(0).batch().exists() && ids.get(0).shape().sizes().size() == 2) {
            throw new BadInputException(
                    "The input '" + ids.get(0).name() + "' is " + ids.get(0).shape()
                            + ", and does not say that its first axis counts texts. Set the batch to "
                            + ids.get(0).shape().sizes().get(0) + ".");
        }
        for (Input input : inputs) {
            if (input.fill() instanceof Recorded && !input.equals(ids.get(0))) {
                throw new BadInputException("The input '" + input.name() + "' takes no token ids. Give the texts to '"
                        + ids.get(0).name() + "', which also fills the others.");
            }
        }
    }
}
