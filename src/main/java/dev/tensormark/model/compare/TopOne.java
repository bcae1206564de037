package dev.tensormark.model.compare;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.Tensor;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The share of one output's rows or pixels whose highest class is the reference's. Whole numbers and strings are the classes themselves. */
final class TopOne extends Scorer {
    private final NamedScore score;
    private final int output;
    private final Port port;
    private final List<Shape> inputs;

    /** Whole numbers of 8 or 16 bits are a quantized model's scores, unless an ArgMax made them. */
    private final boolean ranked;

    private long rows;
    private long agreeing;

    TopOne(NamedScore score, ModelFile model, List<Shape> inputs, int output) {
        this.score = score;
        this.output = output;
        this.inputs = inputs;
        port = model.outputs().get(output);
        ranked = model.lineages().get(output).ranking() != null;
    }

    @Override
    void add(Map<Integer, Pair> call) {
        Pair pair = call.get(output);
        if (pair == null) {
            return;
        }
        if (pair.expected().isText()) {
            List<String> wanted = pair.expected().texts();
            List<String> found = pair.actual().texts();
            IntStream.range(0, wanted.size())
                    .forEach(row -> count(
                            wanted.size() == found.size() && wanted.get(row).equals(found.get(row))));
        } else if (pair.expected().isOneTensor() && pair.expected().tensor().size() > 0) {
            addTensor(pair);
        }
    }

    private void addTensor(Pair pair) {
        Tensor expected = pair.expected().tensor();
        ElementType type = expected.type();
        boolean labels = !type.isFloating() && (ranked || type == ElementType.BOOL || type.bytes() >= Integer.BYTES);
        Vectors classes = labels
                ? new Vectors(expected.size(), 1, 1)
                : Vectors.of(score, port, pair, inputs)
                        .orElseThrow(() -> new BadInputException(
                                score + " needs an axis with a value for each of several classes, and the output '"
                                        + port.name() + "' is " + expected.shape() + ". Give --score a command."));
        boolean alike = pair.isAlike();
        for (int row = 0; row < classes.count(); row++) {
            if (!pair.hidden().test(classes.at(row, 0))) {
                count(alike
                        && (labels
                                ? expected.label(row) == pair.actual().tensor().label(row)
                                : highest(expected, classes, row)
                                        == highest(pair.actual().tensor(), classes, row)));
            }
        }
    }

    private void count(boolean agrees) {
        rows++;
        agreeing += agrees ? 1 : 0;
    }

    private static int highest(Tensor values, Vectors classes, int row) {
        int best = classes.at(row, 0);
        for (int other = best, left = classes.length(); left > 0; other += classes.step(), left--) {
            best = values.get(other) > values.get(best) ? other : best;
        }
        return best;
    }

    @Override
    public Map<Integer, Double> scores() {
        return rows == 0 ? Map.of() : Map.of(output, (double) agreeing / rows);
    }
}
