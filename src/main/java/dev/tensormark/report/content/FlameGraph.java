package dev.tensormark.report.content;

import dev.tensormark.result.Explanation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.commons.math3.util.Precision;

/** A call tree in which a frame is as wide as its cost on the new side, and coloured by how that changed. */
public record FlameGraph(String title, List<Box> boxes) {
    /**
     * One frame.
     *
     * @param left as a percentage of the graph's width, like {@code width}
     * @param heat from -100 for much cheaper to 100 for much dearer
     */
    public record Box(String label, String detail, int depth, double left, double width, int heat) {
        public String way() {
            return heat < 0 ? "improved" : "regressed";
        }

        public int strength() {
            return Math.abs(heat);
        }
    }

    public static FlameGraph of(String title, List<Explanation.Frame> frames) {
        double whole = frames.get(0).next();
        // Time that no sample saw says nothing of the cause, so it neither gets a colour nor sets their scale.
        Predicate<Explanation.Frame> seen = frame -> !frame.name().equals(Explanation.UNSAMPLED);
        double growth = frames.stream()
                .skip(1)
                .filter(seen)
                .mapToDouble(frame -> frame.next() - frame.base())
                .reduce(0.01, Math::max);
        Map<Integer, Double> nextLeft = new HashMap<>();
        List<Box> boxes = new ArrayList<>();
        for (Explanation.Frame frame : frames) {
            double left = nextLeft.getOrDefault(frame.depth(), 0.0);
            double width = 100 * frame.next() / whole;
            nextLeft.put(frame.depth(), left + width);
            nextLeft.put(frame.depth() + 1, left);
            double change = frame.next() - frame.base();
            boxes.add(new Box(
                    frame.name().replaceFirst("^([a-z]\\w*\\.)+(?=[A-Z])", ""),
                    String.format(
                            Locale.ROOT,
                            "%s: %.1f%% of the base's total, and now %.1f%% (%+.1f points)",
                            frame.name(),
                            100 * frame.base(),
                            100 * frame.next(),
                            100 * change),
                    frame.depth(),
                    Precision.round(left, 3),
                    Precision.round(width, 3),
                    !seen.test(frame) ? 0 : (int) Math.max(-100, Math.min(100, 100 * change / growth))));
        }
        return new FlameGraph(title, boxes);
    }

    public int rows() {
        return boxes.stream().mapToInt(Box::depth).max().orElse(0) + 1;
    }
}
