package dev.tensormark.model.compare;

import static java.util.stream.Collectors.joining;

import dev.tensormark.common.facts.OutputFacts;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Tensor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How far a tensor of floats is from the reference, over all calls. Each {@link Slice} along each axis is measured against its own
 * largest value, so that boxes of 640 do not hide the scores beside them.
 */
final class NumberError {
    /** On a longer axis, neighbours share a slice. */
    private static final int MOST_SLICES = 1 << 20;

    /** A value that is this large is a mask, such as the lowest float, and no magnitude. */
    static final double SENTINEL = 1e30;

    /** A mask keeps its value to within this share in bf16. */
    private static final double SENTINEL_ROUNDING = 1.0 / 128;

    /** A part near zero is most often the tail of a sigmoid or a difference, and has the rounding of values near 1. */
    static final double LEAST_SCALE = 5e-4;

    /** A few steps of f32. */
    private static final double ROUNDING_NEAR_ONE = 5e-7;

    /** A part of few values may be as small by chance as happens in one output of this many. */
    private static final double CHANCE = 100;

    /** Parts whose scales are within this factor share one ratio of signal to noise. */
    private static final double ONE_SIZE = 16;

    private final Map<Axis, List<Slice>> axes = new LinkedHashMap<>();
    private final Slice all = new Slice();
    private @Nullable String otherMask;
    private boolean masked;

    /**
     * @param decibels of the parts of one size that have the lowest ratio of signal to noise
     * @param where the slice with the largest relative error; null if that is the whole tensor
     */
    record Figures(
            double error,
            double relative,
            double decibels,
            @Nullable String where) {
        static final Figures NONE = new Figures(0, 0, OutputFacts.MOST_DECIBELS, null);

        Figures worse(Figures other) {
            return new Figures(
                    Math.max(error, other.error),
                    Math.max(relative, other.relative),
                    Math.min(decibels, other.decibels),
                    other.relative > relative ? other.where : where);
        }
    }

    private record Axis(int index, int rank, int stride) {
        /** As NumPy would index it. */
        String name(int slice) {
            String at = stride == 1 ? String.valueOf(slice) : slice * stride + ":" + (slice + 1) * stride;
            return IntStream.range(0, rank)
                    .mapToObj(axis -> axis == index ? at : ":")
                    .collect(joining(", ", "[", "]"));
        }
    }

    private record Part(int slice, Magnitudes values) {}

    private record Power(double signal, double noise) {
        Power and(Power other) {
            return new Power(signal + other.signal, noise + other.noise);
        }

        double decibels() {
            return noise == 0
                    ? OutputFacts.MOST_DECIBELS
                    : Math.min(OutputFacts.MOST_DECIBELS, 10 * Math.log10(signal / noise));
        }
    }

    /** The two have the same number of values, and the actual ones hold no NaN. */
    void add(Tensor expected, Tensor actual, IntPredicate hidden) {
        long[] sizes = expected.shape().toArray();
        int[] varying =
                IntStream.range(0, sizes.length).filter(axis -> sizes[axis] > 1).toArray();
        Slice[][] slices =
                IntStream.of(varying).mapToObj(axis -> slicesAlong(axis, sizes)).toArray(Slice[][]::new);
        // A row along the last axis lies in one slice of every other axis, so it is summed up once for all of them.
        Slice[] columns = slices.length == 0 ? new Slice[] {new Slice()} : slices[slices.length - 1];
        int[] at = new int[Math.max(0, slices.length - 1)];
        for (int start = 0; start < expected.size(); start += columns.length) {
            Slice row = addRow(expected, actual, hidden, start, columns);
            all.addAll(row);
            for (int axis = 0; axis < at.length; axis++) {
                slices[axis][at[axis]].addAll(row);
            }
            for (int axis = at.length - 1; axis >= 0 && ++at[axis] == slices[axis].length; axis--) {
                at[axis] = 0;
            }
        }
    }

    private Slice addRow(Tensor expected, Tensor actual, IntPredicate hidden, int start, Slice[] columns) {
        Slice row = new Slice();
        double mostLabels = mostLabels(actual.type());
        for (int column = 0; column < columns.length; column++) {
            if (hidden.test(start + column)) {
                continue;
            }
            double wanted = expected.get(start + column);
            double found = actual.get(start + column);
            if (Math.abs(wanted) < SENTINEL && Math.abs(found) < SENTINEL) {
                boolean labels = isALabel(wanted, mostLabels) && isALabel(found, mostLabels);
                row.add(wanted, found, labels);
                columns[column].add(wanted, found, labels);
            } else {
                addSentinel(wanted, found);
            }
        }
        return row;
    }

    /** From this size up, a float is often whole by rounding alone. */
    private static double mostLabels(ElementType type) {
        return type == ElementType.BFLOAT16 ? 16 : type == ElementType.FLOAT16 ? 128 : 65_536;
    }

    /** -1 is the usual label for "none". */
    private static boolean isALabel(double value, double most) {
        return value == Math.rint(value) && value >= -1 && value < most;
    }

    /** For each index of the axis. */
    private Slice[] slicesAlong(int index, long[] sizes) {
        int length = (int) sizes[index];
        Axis axis = new Axis(index, sizes.length, (length - 1) / MOST_SLICES + 1);
        List<Slice> slices = axes.computeIfAbsent(axis, first -> new ArrayList<>());
        while (slices.size() * axis.stride < length) {
            slices.add(new Slice());
        }
        return IntStream.range(0, length)
                .mapToObj(at -> slices.get(at / axis.stride))
                .toArray(Slice[]::new);
    }

    private void addSentinel(double expected, double actual) {
        masked = true;
        if (otherMask == null && !(Math.abs(finite(actual) / finite(expected) - 1) <= SENTINEL_ROUNDING)) {
            otherMask = (float) actual + " for " + (float) expected;
        }
    }

    /** The lowest float becomes minus infinity in half precision. */
    private static double finite(double value) {
        return Double.isInfinite(value) ? Math.copySign(Float.MAX_VALUE, value) : value;
    }

    boolean isEmpty() {
        return !masked && all.all().count == 0;
    }

    /** The first two values of which one is masked or not finite, and the other is not the same. */
    Optional<String> otherMask() {
        return Optional.ofNullable(otherMask);
    }

    /** The first slice that holds whole numbers, and other ones than the reference. */
    Optional<String> otherLabels() {
        return axes.entrySet().stream()
                .flatMap(axis -> IntStream.range(0, axis.getValue().size())
                        .filter(slice -> axis.getValue().get(slice).hasOtherLabels())
                        .mapToObj(slice -> "in " + axis.getKey().name(slice)))
                .findFirst()
                .or(() -> Optional.of("as whole numbers").filter(found -> all.hasOtherLabels()));
    }

    Figures figures() {
        if (all.all().error == 0) {
            return Figures.NONE;
        }
        // Of two slices that are as far off, a channel says more than a row.
        return axes.entrySet().stream()
                .sorted(Comparator.comparing(axis -> axis.getValue().size()))
                .map(axis -> figures(axis.getValue(), axis.getKey()::name))
                .reduce(Figures.NONE, Figures::worse)
                .worse(figures(List.of(all), slice -> null));
    }

    /**
     * Goes through the slices from the largest down. A small part's error counts against its own size, except for as much of it as
     * the larger parts have too: that is the output's noise, and counts against {@link #scaleForNoise}.
     */
    private Figures figures(List<Slice> slices, IntFunction<@Nullable String> names) {
        List<Magnitudes> ofAll = all.parts();
        Magnitudes usual = ofAll.get(ofAll.size() - 1);
        double top = usual.largest;
        List<Part> parts = IntStream.range(0, slices.size())
                .boxed()
                .flatMap(slice -> slices.get(slice).parts().stream().map(values -> new Part(slice, values)))
                .sorted(Comparator.comparingDouble(part -> -part.values.largest))
                .toList();
        // An output that swings about zero is no tail of a sigmoid, however small it is.
        double least = swings(usual) && top > ROUNDING_NEAR_ONE ? Math.min(LEAST_SCALE, top) : LEAST_SCALE;
        Noise noise = new Noise(top);
        double worst = 0;
        int worstSlice = 0;
        Map<Integer, Power> bySize = new HashMap<>();
        for (Part part : parts) {
            Magnitudes values = part.values;
            double own = Math.max(least, values.largest);

            double wide = Math.max(own, scaleForNoise(values, usual, parts.size()));
            double relative = Math.max(values.error / wide, (values.error - noise.at(values)) / own);
            if (relative > worst) {
                worst = relative;
                worstSlice = part.slice;
            }
            double scale = values.error == 0 ? wide : values.error / relative;
            // Values that stand apart above the top are a size of their own, and their errors are not the others'
            // noise.
            boolean apart = values.largest > top;
            int size = apart ? -1 : (int) (Math.log(Math.max(1, top / scale)) / Math.log(ONE_SIZE));
            // The largest parts give the plain ratio. A smaller one's signal counts at the scale that it is measured
            // on.
            double signal =
                    Math.max(values.signal, least * least * values.count) * (size > 0 ? Math.pow(scale / own, 2) : 1);
            bySize.merge(size, new Power(signal, values.noise), Power::and);
            if (!apart) {
                noise.add(values);
            }
        }
        double decibels =
                bySize.values().stream().mapToDouble(Power::decibels).min().orElse(OutputFacts.MOST_DECIBELS);
        return new Figures(all.all().error, worst, decibels, names.apply(worstSlice));
    }

    /**
     * How large a part is taken to be where its error is only the output's noise. In an output that swings about zero, a few values may
     * lie near it by chance. A probability is on a scale of 1, and a channel that is nearly zero on a hundredth of the output's, up to 1.
     */
    private static double scaleForNoise(Magnitudes part, Magnitudes output, int parts) {
        double byChance = swings(output)
                ? Math.max(LEAST_SCALE, part.largest) * Math.pow(CHANCE * parts, 1.0 / Math.max(1, part.count))
                : 0;
        return Math.min(output.largest, Math.max(byChance, part.lowest < 0 ? Math.min(1, output.largest / 100) : 1));
    }

    private static boolean swings(Magnitudes output) {
        return -ONE_SIZE * output.lowest > output.largest;
    }
}
