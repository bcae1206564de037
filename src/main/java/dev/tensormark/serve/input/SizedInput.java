package dev.tensormark.serve.input;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tensormark.serve.graph.MetricGan;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.settings.Sizes;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One input while its sizes are being worked out. */
final class SizedInput {
    static final int NO_BATCH_AXIS = -1;
    static final long OPEN = -1;

    private static final Set<Long> CHANNELS = Set.of(1L, 3L, 4L);
    /** Boxes and points have the same shape, but any number of rows. */
    private static final Pattern ABOUT_A_PICTURE = Pattern.compile("(?i)shape|scale|size|info");

    private static final int MOST_SIDE_VALUES = 8;

    final Port port;
    final List<Port.Axis> axes;

    /** {@link #OPEN} where it is not known yet. */
    final long[] sizes;

    final int batchAxis;

    /**
     * @param rank used only if the model does not declare one
     * @param main the input that {@code batch} and {@code shape} describe, or null if this is it
     */
    SizedInput(Port port, int rank, @Nullable SizedInput main, Sizes settings) {
        this.port = port;
        axes = requireNonNullElse(port.axes(), Collections.nCopies(rank, new Port.Axis(0, "")));
        sizes = axes.stream()
                .mapToLong(axis -> axis.isFree() ? OPEN : axis.size())
                .toArray();
        batchAxis = main == null ? mainBatchAxis(settings) : batchAxisBeside(main);
    }

    /** The indices of the axes other than the batch's. */
    int[] rowAxes() {
        return IntStream.range(0, sizes.length)
                .filter(axis -> axis != batchAxis)
                .toArray();
    }

    OptionalInt firstFreeRowAxis() {
        return IntStream.of(rowAxes()).filter(axis -> axes.get(axis).isFree()).findFirst();
    }

    /** Sets these axes if the sizes fit what is known, and tells whether they did. */
    boolean trySet(int[] indices, List<Long> wanted) {
        boolean fits = indices.length == wanted.size()
                && IntStream.range(0, indices.length)
                        .allMatch(i -> sizes[indices[i]] == OPEN || sizes[indices[i]] == wanted.get(i));
        for (int i = 0; fits && i < indices.length; i++) {
            sizes[indices[i]] = wanted.get(i);
        }
        return fits;
    }

    /** These axes as one would type them, with the filler for each size that is not known. */
    String spell(int[] indices, String filler) {
        return IntStream.of(indices)
                .mapToObj(axis -> sizes[axis] == OPEN ? filler : String.valueOf(sizes[axis]))
                .collect(joining("x"));
    }

    int[] allAxes() {
        return IntStream.range(0, sizes.length).toArray();
    }

    /** Whether it holds a few numbers about each picture, such as its size. */
    static boolean describes(Port side, Port picture) {
        List<Port.Axis> own = side.axes();
        return own != null
                && own.size() == 2
                && !own.get(0).soundsLikeLength()
                && !own.get(1).isFree()
                && own.get(1).size() <= MOST_SIDE_VALUES
                && picture.axes() != null
                && picture.axes().size() >= 4;
    }

    /** Where the model leaves it in doubt, the first axis is the batch only if the parameters say so. */
    private int mainBatchAxis(Sizes settings) {
        OptionalInt named = first(Port.Axis::soundsLikeBatch);
        if (named.isPresent() || axes.isEmpty() || axes.get(0).soundsLikeLength()) {
            return named.orElse(NO_BATCH_AXIS);
        }
        Port.Axis leading = axes.get(0);
        boolean plain = leading.isFree() ? axes.size() > 1 : leading.size() == 1 || holdsPicturesOrSpectra();
        boolean said = settings.shape() != null
                ? settings.shape().sizes().size() == axes.size() - 1
                : settings.batch() != null
                        && (leading.isFree() ? settings.batch() > 1 : settings.batch() == leading.size());
        return plain || said ? 0 : NO_BATCH_AXIS;
    }

    private boolean holdsPicturesOrSpectra() {
        long last = axes.get(axes.size() - 1).size();
        return axes.size() == 3
                ? last == MetricGan.BINS
                : axes.size() >= 4 && (CHANNELS.contains(axes.get(1).size()) || CHANNELS.contains(last));
    }

    /** A recurrent state has its batch in the middle, where it is the only free axis. */
    private int batchAxisBeside(SizedInput main) {
        if (main.batchAxis == NO_BATCH_AXIS) {
            return NO_BATCH_AXIS;
        }
        Port.Axis mains = main.axes.get(main.batchAxis);
        OptionalInt named = first(axis -> axis.soundsLikeBatch() || (axis.isNamed() && axis.equals(mains)));
        if (named.isEmpty()
                && describes(port, main.port)
                && axes.get(0).isFree()
                && (axes.get(0).isAnonymous()
                        || ABOUT_A_PICTURE.matcher(port.name()).find())) {
            return 0;
        }
        if (named.isPresent() || !mains.isFree()) {
            return named.orElse(NO_BATCH_AXIS);
        }
        int anonymous = first(Port.Axis::isAnonymous).orElse(NO_BATCH_AXIS);
        return anonymous == 0 || axes.stream().filter(Port.Axis::isFree).count() == 1 ? anonymous : NO_BATCH_AXIS;
    }

    private OptionalInt first(Predicate<Port.Axis> test) {
        return IntStream.range(0, axes.size())
                .filter(axis -> test.test(axes.get(axis)))
                .findFirst();
    }
}
