package dev.tensormark.model.compare;

import dev.tensormark.serve.graph.Tensor;
import java.util.Arrays;
import java.util.stream.IntStream;

/** An output as one row for each choice of a ranking. Each column has its own scale. */
final class Rows {
    final Pair pair;
    final int width;
    private final double[] scales;
    private final boolean holdsTheIndices;

    Rows(Pair pair, Tensor indices) {
        this.pair = pair;
        Tensor expected = pair.expected().tensor();
        width = expected.size() / indices.size();
        scales = new double[width];
        Arrays.fill(scales, NumberError.LEAST_SCALE);
        IntStream.range(0, expected.size())
                .forEach(i -> scales[i % width] = Math.max(scales[i % width], Math.abs(expected.get(i))));
        holdsTheIndices =
                width == 1 && IntStream.range(0, indices.size()).allMatch(row -> expected.get(row) == indices.get(row));
    }

    boolean holdsTheIndices() {
        return holdsTheIndices;
    }

    double distance(int row, int ofTheReference, double enough) {
        Tensor expected = pair.expected().tensor();
        double distance = 0;
        for (int column = 0; column < width && distance <= enough; column++) {
            double wanted = expected.get(ofTheReference * width + column);
            double found = pair.actual().tensor().get(row * width + column);
            if (wanted != found && !pair.hidden().test(row * width + column)) {
                distance = expected.type().isFloating() && Double.isFinite(wanted)
                        ? Math.max(distance, Math.abs(wanted - found) / scales[column])
                        : Double.POSITIVE_INFINITY;
            }
        }
        return distance;
    }
}
