package dev.tensormark.model.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;

/**
 * The values at one index of one axis, such as a channel, over all calls. A mask, such as -10,000 among logits, is
 * kept apart from the rest, whose errors it would hide.
 */
final class Slice {
    /** Values over 1 stand apart if they are this many times all the smaller ones. */
    private static final double GAP = 16;

    /** Masks that are added up, as for padding and for the future, stay within this factor of each other. */
    private static final double SPAN = 4;

    /** From the largest values down. */
    private Magnitudes[] levels = {};

    private boolean whole = true;

    /** @param labels whether both values could be labels */
    void add(double expected, double actual, boolean labels) {
        levelOf(Math.abs(expected)).add(expected, Math.abs(actual - expected));
        whole &= labels;
    }

    void addAll(Slice other) {
        for (Magnitudes level : other.levels) {
            levelOf(level.largest).addAll(level);
        }
        whole &= other.whole;
    }

    private Magnitudes levelOf(double size) {
        int level = 0;
        while (level < levels.length && GAP * size < levels[level].largest && levels[level].largest > 1) {
            level++;
        }
        if (level == levels.length || (size > 1 && size > GAP * levels[level].largest)) {
            levels = ArrayUtils.insert(level, levels, new Magnitudes());
        }
        return levels[level];
    }

    /** Whether both sides hold only whole numbers, as a detector's column of classes does, and those differ. Zeros and ones may be probabilities. */
    boolean hasOtherLabels() {
        return whole && all().error > 0 && all().largest > 1;
    }

    Magnitudes all() {
        return from(0);
    }

    /** Each level that stands apart, and last all the other values. */
    List<Magnitudes> parts() {
        List<Magnitudes> parts = new ArrayList<>(1);
        while (parts.size() < levels.length - 1 && isAMask(levels[parts.size()])) {
            parts.add(levels[parts.size()]);
        }
        parts.add(from(parts.size()));
        return parts;
    }

    /** A mask is added to the values, or takes their place. A few large coordinates beside a small one are neither. */
    private static boolean isAMask(Magnitudes level) {
        return -level.lowest == level.largest
                ? SPAN * level.smallest >= level.largest
                : level.count > 1 && level.smallest == level.largest;
    }

    private Magnitudes from(int level) {
        Magnitudes rest = new Magnitudes();
        Arrays.stream(levels, level, levels.length).forEach(rest::addAll);
        return rest;
    }
}
