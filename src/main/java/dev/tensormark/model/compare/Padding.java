package dev.tensormark.model.compare;

import dev.tensormark.common.Values;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.input.Fill;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the tokens of an output that a mask among the inputs hides. Engines compute anything there, and no caller reads it. */
final class Padding {
    private static final Pattern TOKEN_MASK = Pattern.compile(".*(attention|attn|input|token|pad|padding)_?mask");

    private Padding() {}

    /** For a tensor whose first two axes are those of a mask. A token that any such mask keeps is part of the answer. */
    static IntPredicate of(ModelFile model, List<Tensor> inputs, Port output, Tensor values) {
        List<IntPredicate> masks = IntStream.range(0, inputs.size())
                .filter(input -> covers(model, model.inputs().get(input), inputs.get(input), output, values))
                .mapToObj(input -> hiddenBy(
                        inputs.get(input),
                        Fill.hidesWithOnes(model.inputs().get(input)) ? paddingValue(inputs.get(input), inputs) : 0,
                        values))
                .toList();
        return masks.stream().reduce(IntPredicate::and).orElse(Pair.NO_PADDING);
    }

    private static IntPredicate hiddenBy(Tensor mask, int hides, Tensor values) {
        int width = values.size() / mask.size();
        return index -> mask.get(index / width) == hides;
    }

    /** A "padding mask" hides with ones in PyTorch, and with zeros in Keras. Padding has one id throughout, and else is taken to come last. */
    private static int paddingValue(Tensor mask, List<Tensor> inputs) {
        int[] values = IntStream.of(0, 1)
                .filter(value -> inputs.stream()
                        .filter(input -> input.shape().equals(mask.shape()))
                        .allMatch(input -> IntStream.range(0, mask.size())
                                        .filter(token -> mask.get(token) == value)
                                        .mapToDouble(input::get)
                                        .distinct()
                                        .count()
                                <= 1))
                .toArray();
        return values.length == 1 ? values[0] : 1 - (int) mask.get(0);
    }

    private static boolean covers(ModelFile model, Port input, Tensor mask, Port output, Tensor values) {
        String name = Values.fold(input.name());
        List<Long> sizes = values.shape().sizes();
        // Without token ids beside it, a mere "mask" may well mark what the model is to fill in.
        return (TOKEN_MASK.matcher(name).matches() || name.equals("mask"))
                && (name.matches(".*(attention|attn|pad).*")
                        || !model.tableRows().isEmpty())
                && values.size() > 0
                && sizes.size() >= 2
                && sizes.subList(0, 2).equals(mask.shape().sizes())
                // An additive mask keeps a token with 0, and hides it with a large negative number.
                && IntStream.range(0, mask.size()).allMatch(token -> mask.get(token) == 0 || mask.get(token) == 1)
                && isTheSameAxis(model, second(input), second(output), sizes.size());
    }

    /** Equal sizes can be chance: 384 tokens beside an embedding of 384, or a decoder's tokens beside an encoder's. */
    private static boolean isTheSameAxis(ModelFile model, Port.Axis ofTheMask, Port.Axis ofTheOutput, int rank) {
        if (ofTheMask.isNamed() && ofTheMask.equals(ofTheOutput)) {
            return true;
        }
        boolean ofAnotherInput = ofTheOutput.isNamed()
                && model.inputs().stream().anyMatch(input -> second(input).equals(ofTheOutput));
        return !ofAnotherInput && rank > 2 && (ofTheOutput.isFree() || !ofTheMask.isFree());
    }

    private static Port.Axis second(Port port) {
        return port.axes() == null || port.axes().size() < 2
                ? new Port.Axis(0, "")
                : port.axes().get(1);
    }
}
