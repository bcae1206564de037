package dev.tensormark.serve.input;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.picture.Picture;
import dev.tensormark.serve.text.TextEncoder;
import dev.tensormark.serve.text.Tokens;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Makes a row from a request's values, and a call's inputs from rows. The benchmarks and a shared model both use it. */
public final class RowMaker {
    /** Tokenizing takes many times a text's size in memory. */
    private static final int MAX_CHARACTERS = 1_000_000;

    private final InputPlan plan;
    private final Map<String, Long> tableRows;
    private final int maxLength;
    private final boolean paddable;
    private final boolean lengthVaries;

    /** @param tableRows for each input that holds ids, how many ids the model knows */
    public RowMaker(InputPlan plan, Map<String, Long> tableRows) {
        this.plan = plan;
        this.tableRows = tableRows;
        maxLength = plan.maxLength();
        List<Input> sequences =
                plan.inputs().stream().filter(input -> input.length().exists()).toList();
        paddable = sequences.stream().anyMatch(input -> TokenRole.of(input.port()) == TokenRole.MASK)
                && sequences.stream()
                        .allMatch(
                                input -> input.length().index() == input.batch().index() + 1);
        lengthVaries = plan.lengthVaries();
    }

    /** Whether rows of different lengths can share a call, since a mask hides the padding. */
    public boolean canPad() {
        return paddable;
    }

    public boolean lengthVaries() {
        return lengthVaries;
    }

    public int maxLength() {
        return maxLength;
    }

    /**
     * Tokenizes a text.
     *
     * @throws BadInputException if the text is over the limit
     */
    public Row of(String text, TextEncoder encoder) {
        if (text.length() > MAX_CHARACTERS) {
            throw new BadInputException("The text has " + text.length() + " characters, and the limit is "
                    + MAX_CHARACTERS + ". Split it.");
        }
        Tokens tokens = encoder.encode(text);
        if (tokens.ids().length > maxLength) {
            throw new BadInputException("The text has " + tokens.ids().length + " tokens, and the limit is " + maxLength
                    + ". Split it, set truncate, or raise the limit if the model allows.");
        }
        Map<String, Object> values = new HashMap<>();
        for (Input input : plan.inputs()) {
            TokenRole role = TokenRole.of(input.port());
            if (input.length().exists()
                    && input.constant().isEmpty()
                    && (role == TokenRole.IDS || role == TokenRole.TYPES)) {
                values.put(input.name(), role == TokenRole.IDS ? tokens.ids() : tokens.typeIds());
            }
        }
        return of(values);
    }

    /**
     * Copies the values. A mask, type ids, position ids and constants may be left out.
     *
     * @param values by the input's name, a {@link Picture} or an array of floats, longs, ints or bytes
     * @throws BadInputException if they do not fit the model
     */
    public Row of(Map<String, Object> values) {
        int length = maxLength;
        for (Map.Entry<String, Object> given : values.entrySet()) {
            Input input = plan.input(given.getKey());
            if (plan.batch() > 1 && !input.batch().exists()) {
                throw new BadInputException(
                        "The input '" + input.name()
                                + "' has one value for a whole batch, so a request cannot set it. Set it with inputs, or use batch 1.");
            }
            if (input.length().exists() && !(given.getValue() instanceof Picture) && (paddable || lengthVaries)) {
                length = (int) (Array.getLength(given.getValue()) / elements(input, 1));
                if (length < 1 || length > maxLength) {
                    throw new BadInputException("The input '" + input.name() + "' has a length of " + length
                            + ", and takes 1 to " + maxLength + ".");
                }
            }
        }
        Tensor[] row = new Tensor[plan.inputs().size()];
        for (int i = 0; i < row.length; i++) {
            Input input = plan.inputs().get(i);
            row[i] = Tensor.onHeap(input.type(), Shape.of(elements(input, length)));
            Object given = values.get(input.name());
            if (given == null) {
                fillByDefault(input, row[i], length);
            } else if (given instanceof Picture picture) {
                plan.picturesOf(input.name()).fill(picture, input.shape(), row[i]);
            } else {
                copy(given, input, row[i]);
            }
        }
        return new Row(length, List.of(row));
    }

    /** Values that the model is likely to accept. */
    public Row generated(int length, long seed) {
        List<Tensor> row = new ArrayList<>();
        for (Input input : plan.inputs()) {
            Shape shape = Shape.of(elements(input, length));
            if (input.constant().isPresent()
                    || (input.length().exists() && TokenRole.of(input.port()) != TokenRole.IDS)) {
                row.add(Tensor.onHeap(input.type(), shape));
                fillByDefault(input, row.get(row.size() - 1), length);
            } else {
                Fill usual = input.fill() instanceof Fill.Range given
                        ? given
                        : Fill.usual(input.port(), tableRows.get(input.name()), length);
                row.add(usual.make(input.type(), shape, seed, false).get(0));
            }
        }
        return new Row(length, row);
    }

    /** The places of the row's real tokens, since a caller may have padded it and masked the padding. */
    public int[] realTokens(Row row) {
        IntPredicate real = token -> true;
        for (int i = 0; i < row.values().size(); i++) {
            Input input = plan.inputs().get(i);
            Tensor mask = row.values().get(i);
            if (input.length().exists()
                    && TokenRole.of(input.port()) == TokenRole.MASK
                    && mask.size() == row.length()) {
                boolean hidesWithOnes = Fill.hidesWithOnes(input.port());
                real = real.and(token -> (mask.get(token) == 0) == hidesWithOnes);
            }
        }
        return IntStream.range(0, row.length()).filter(real).toArray();
    }

    /** Writes the rows into a call's inputs. A shorter row is padded, and a batch of a fixed size is filled up with the first row. */
    public void stack(List<Row> rows, List<Tensor> call) {
        for (int i = 0; i < call.size(); i++) {
            Input input = plan.inputs().get(i);
            Tensor target = call.get(i);
            int count = input.batch().varies() ? rows.size() : input.size(input.batch());
            int rowSize = target.size() / count;
            int bytes = input.type().bytes();
            double padding = Fill.hidesWithOnes(input.port()) ? 1 : 0;
            for (int row = 0; row < count; row++) {
                Tensor values = rows.get(row < rows.size() ? row : 0).values().get(i);
                target.memory().put(row * rowSize * bytes, values.memory(), 0, values.size() * bytes);
                for (int at = values.size(); at < rowSize; at++) {
                    target.set(row * rowSize + at, padding);
                }
            }
        }
    }

    /** How many values the input takes for a row of this length. */
    private static long elements(Input input, int length) {
        long ofAPosition = input.shape().elements() / input.size(input.batch()) / input.size(input.length());
        return input.length().exists() ? ofAPosition * length : ofAPosition;
    }

    private void fillByDefault(Input input, Tensor row, int length) {
        TokenRole role = input.length().exists() ? TokenRole.of(input.port()) : TokenRole.IDS;
        if (plan.givesLengths(input)) {
            row.fill(() -> length);
        } else if (input.constant().isPresent()) {
            double constant = input.constant().getAsDouble();
            row.fill(() -> constant);
        } else if (role == TokenRole.POSITIONS) {
            for (int i = 0; i < row.size(); i++) {
                row.set(i, i);
            }
        } else if (role != TokenRole.TYPES && row.size() > 0) {
            throw new BadInputException("The request has no values for the input '" + input.name() + "'.");
        }
    }

    private void copy(Object array, Input input, Tensor row) {
        int count = Array.getLength(array);
        if (count != row.size()) {
            throw new BadInputException("The input '" + input.name() + "' takes " + row.size()
                    + " values in this request, and was given " + count + ".");
        }
        if (!row.copyFrom(array)) {
            throw new BadInputException("The input '" + input.name() + "' holds " + input.type()
                    + ", which cannot take these values of a "
                    + array.getClass().getSimpleName() + ".");
        }
        // OpenVINO would answer an unknown id with zeros, and no error.
        Long known = input.type().isFloating() ? null : tableRows.get(input.name());
        for (int i = 0; known != null && i < count; i++) {
            if (row.label(i) < (input.length().exists() ? 0 : -known) || row.label(i) >= known) {
                throw new BadInputException("The input '" + input.name() + "' holds the id " + row.label(i)
                        + ", and the model knows 0 to " + (known - 1) + ". Use the model's own tokenizer.");
            }
        }
    }
}
