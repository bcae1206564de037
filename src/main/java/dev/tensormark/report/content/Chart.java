package dev.tensormark.report.content;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A chart's content, which {@code charts.js} draws.
 *
 * @param marks vertical lines
 */
public record Chart(Kind kind, String title, Axis x, Axis y, List<Series> series, List<Mark> marks, String note) {
    /** Past this, lines cannot be told apart by their colours. */
    static final int MAX_SERIES = 8;

    public static final int MAX_ROWS = 25;

    public enum Kind {
        LINES,
        /** Points are the left edges of the bins, and the right edge of the last. */
        HISTOGRAM,
        /** A labelled row for each point. */
        ROWS
    }

    /** The title holds the unit.
     *
     * @param ticks names for the positions from 0, if they are no quantity
     * @param range its two ends, if several charts share it
     * @param ofChanges whether its values are ratios, to be shown as changes in percent */
    public record Axis(
            String title,
            boolean logarithmic,
            List<String> ticks,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Double> range,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean ofChanges) {
        public Axis(String title, boolean logarithmic, List<String> ticks) {
            this(title, logarithmic, ticks, List.of(), false);
        }

        /** Logarithmic, so that one large change does not flatten the others. */
        public static Axis ofChanges(String title, double least, double most) {
            return new Axis(title, true, List.of(), List.of(least, most), true);
        }

        public static Axis linear(String title) {
            return new Axis(title, false, List.of());
        }

        public static Axis logarithmic(String title) {
            return new Axis(title, true, List.of());
        }

        /** Logarithmic where the small values would otherwise be squeezed together. */
        public static Axis fitting(String title, DoubleStream values) {
            DoubleSummaryStatistics range = values.filter(Double::isFinite).summaryStatistics();
            return new Axis(title, range.getMin() > 0 && range.getMax() > 20 * range.getMin(), List.of());
        }
    }

    /**
     * One line, histogram or set of rows.
     *
     * @param style a name that the script knows, or empty for the next colour
     */
    public record Series(String name, String style, List<Point> points) {
        public Series(String name, List<Point> points) {
            this(name, "", points);
        }
    }

    /** In a chart of rows, {@code y} is the row's number, and {@code low} and {@code high} bound {@code x}. The label is for its tooltip. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Point(
            double x,
            double y,
            @Nullable Double low,
            @Nullable Double high,
            @Nullable String label,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean afterAGap) {
        public Point(double x, double y) {
            this(x, y, null, null);
        }

        public Point(double x, double y, @Nullable Double low, @Nullable Double high) {
            this(x, y, low, high, null, false);
        }
    }

    public record Mark(double x, String label) {}

    /** One dot says nothing that its table does not, unless it has an interval to hold against a mark. */
    public boolean isWorthDrawing() {
        List<Point> data = series.stream()
                .filter(line -> !line.name.equals("threshold"))
                .flatMap(line -> line.points.stream())
                .toList();
        return data.size() > 1 || (!marks.isEmpty() && data.stream().anyMatch(point -> point.low != null));
    }

    public int rows() {
        return y.ticks.size();
    }

    /** Lines in as many charts as they need. */
    public static List<Chart> lines(String title, Axis x, Axis y, List<Series> series, String note) {
        return parts(series, MAX_SERIES).stream()
                .map(part -> new Chart(Kind.LINES, title, x, y, part, List.of(), note))
                .toList();
    }

    public static <T> List<List<T>> parts(List<T> all, int size) {
        return IntStream.iterate(0, from -> from < all.size(), from -> from + size)
                .mapToObj(from -> all.subList(from, Math.min(all.size(), from + size)))
                .toList();
    }

    public static <T> List<Point> points(List<T> rows, ToDoubleFunction<T> x, ToDoubleFunction<T> y) {
        return rows.stream()
                .map(row -> new Point(x.applyAsDouble(row), y.applyAsDouble(row)))
                .sorted(Comparator.comparing(Point::x))
                .toList();
    }
}
