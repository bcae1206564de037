package dev.tensormark.model.compare;

import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.commons.lang3.math.NumberUtils;

/** How much of a part's error the larger parts of an output have too. The parts are given from the largest down. */
final class Noise {
    /** An error of up to this many times another is like it. */
    private static final double ALIKE = 4;

    /** A part that is this many times another holds another quantity, as boxes beside scores do, and has other noise. */
    private static final double OTHER_QUANTITY = 1000;

    /** Up to this size, a part can hold the quantity of any smaller one, such as a probability. */
    private static final double ANY_QUANTITY = 16;

    /** What f32's rounding leaves of a difference of values near 1. */
    private static final double RESIDUE = 1e-5;

    /** As much noise as this passes from one quantity to another, as the residue of a difference of large values. */
    private static final double MOST_RESIDUE = 1e-4;

    /** The parts that no smaller one outdoes in error, so the first has the largest. */
    private final Deque<Magnitudes> noisiest = new ArrayDeque<>();

    private final double least;
    private double ofAll;

    /** @param top the output's largest value */
    Noise(double top) {
        least = RESIDUE * Math.min(1, top);
    }

    double at(Magnitudes part) {
        // A dead channel holds nothing but the others' noise.
        if (part.largest <= NumberError.LEAST_SCALE) {
            return Math.max(least, ofAll);
        }
        while (!noisiest.isEmpty()
                && noisiest.getFirst().largest > Math.max(ANY_QUANTITY, OTHER_QUANTITY * part.largest)) {
            noisiest.removeFirst();
        }
        return NumberUtils.max(
                least, Math.min(MOST_RESIDUE, ofAll), noisiest.isEmpty() ? 0 : ALIKE * noisiest.getFirst().error);
    }

    void add(Magnitudes part) {
        while (!noisiest.isEmpty() && noisiest.getLast().error <= part.error) {
            noisiest.removeLast();
        }
        noisiest.addLast(part);
        ofAll = Math.max(ofAll, ALIKE * part.error);
    }
}
