package dev.tensormark.model.compare;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.serve.graph.Port;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A tensor as the vectors along one axis: a row's or a pixel's scores of the classes, or an embedding.
 *
 * @param step from one value of a vector to the next
 */
record Vectors(int count, int length, int step) {
    /** No picture is this narrow, and no picture has more channels. */
    private static final int MOST_CHANNELS = 4;

    static Vectors along(Shape shape, int axis) {
        List<Long> sizes = shape.sizes();
        return new Vectors(
                (int) (shape.elements() / sizes.get(axis)), sizes.get(axis).intValue(), (int)
                        new Shape(sizes.subList(axis + 1, sizes.size())).elements());
    }

    /** The vector that a place in the tensor belongs to. */
    int vectorAt(int place) {
        return place / (length * step) * step + place % step;
    }

    /** The place of a vector's value in the tensor. */
    int at(int vector, int index) {
        return (vector / step * length + index) * step + vector % step;
    }

    /**
     * Along the score's axis, or else along the one that is no batch, no tokens, no free length and no side of a picture. Empty if
     * the output has a single value for each row.
     *
     * @throws BadInputException if several axes are left
     */
    static Optional<Vectors> of(NamedScore score, Port output, Pair pair, List<Shape> inputs) {
        Shape shape = pair.expected().tensor().shape();
        List<Long> sizes = shape.sizes();
        List<Integer> axes = score.axis() == null
                ? guess(output, sizes, pair.hasTokens(), inputs)
                : List.of(score.axis() < 0 ? score.axis() + sizes.size() : score.axis());
        if (axes.size() > 1) {
            throw new BadInputException("The output '" + output.name() + "' is " + shape + ", and " + score
                    + " cannot tell which axis holds its "
                    + (score.cosine() ? "vectors" : "classes") + ". Give --score "
                    + axes.stream()
                            .map(axis -> new NamedScore(score.cosine(), axis).toString())
                            .collect(joining(" or "))
                    + ".");
        }
        return axes.stream()
                .filter(axis -> axis >= 0 && axis < sizes.size() && sizes.get(axis) > 1)
                .map(axis -> along(shape, axis))
                .findFirst();
    }

    private static List<Integer> guess(Port output, List<Long> sizes, boolean tokens, List<Shape> inputs) {
        List<Integer> axes = IntStream.range(tokens ? 2 : sizes.size() > 1 ? 1 : 0, sizes.size())
                .filter(axis -> sizes.get(axis) > 1)
                .boxed()
                .toList();
        if (axes.size() < 2) {
            return axes;
        }
        List<Port.Axis> declared = requireNonNullElse(output.axes(), List.of());
        List<Integer> fixed = axes.stream()
                .filter(axis ->
                        declared.size() != sizes.size() || !declared.get(axis).isFree())
                .toList();
        if (fixed.size() == 1) {
            return fixed;
        }
        if (sizes.size() == 4 && axes.size() == 3 && isAPicture(sizes, 1, inputs) != isAPicture(sizes, 2, inputs)) {
            return List.of(isAPicture(sizes, 1, inputs) ? 3 : 1);
        }
        return axes;
    }

    /** Whether this axis and the next have the proportions of a picture among the inputs. */
    private static boolean isAPicture(List<Long> sizes, int axis, List<Shape> inputs) {
        return inputs.stream()
                .map(Shape::sizes)
                .filter(input -> input.size() == 4)
                .anyMatch(input -> IntStream.of(1, 2)
                        .anyMatch(side -> Math.min(input.get(side), input.get(side + 1)) > MOST_CHANNELS
                                && input.get(side) * sizes.get(axis + 1) == input.get(side + 1) * sizes.get(axis)));
    }
}
