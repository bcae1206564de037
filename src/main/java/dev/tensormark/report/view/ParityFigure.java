package dev.tensormark.report.view;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.UnavailableException;
import java.awt.AWTError;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jfree.chart.ChartFactory;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.AxisLocation;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.StandardXYBarPainter;
import org.jfree.chart.renderer.xy.XYBarRenderer;
import org.jfree.data.statistics.HistogramDataset;

/** The source script's figure: for each task, the loops' histograms on top of each other. */
final class ParityFigure {

    private static final int WIDTH = 960;
    private static final int PANEL_HEIGHT = 420;
    private static final List<Color> COLORS =
            List.of(new Color(0x0072b2), new Color(0xe69f00), new Color(0x009e73), new Color(0xcc79a7));

    private ParityFigure() {}

    /** @throws UnavailableException if this Java cannot draw */
    static byte[] toPng(List<ParityTimes> tasks) {

        try {
            BufferedImage image = new BufferedImage(WIDTH, PANEL_HEIGHT * tasks.size(), BufferedImage.TYPE_INT_RGB);
            Graphics2D canvas = image.createGraphics();
            for (int i = 0; i < tasks.size(); i++) {
                panel(tasks.get(i)).draw(canvas, new Rectangle2D.Double(0, i * PANEL_HEIGHT, WIDTH, PANEL_HEIGHT));
            }
            canvas.dispose();
            return ChartUtils.encodeAsPNG(image);
        } catch (IOException | LinkageError | InternalError | AWTError | RuntimeException e) {
            throw new UnavailableException("This Java cannot draw: " + ExceptionUtils.getRootCauseMessage(e)
                    + ". Install fontconfig and a font, and run report on the folder.");
        }
    }

    private static JFreeChart panel(ParityTimes times) {
        Map<String, List<Double>> runs = times.comparable();

        HistogramDataset histograms = new HistogramDataset();
        runs.forEach((name, seconds) -> histograms.addSeries(
                name,
                seconds.stream().mapToDouble(Double::doubleValue).toArray(),
                ParityTimes.BINS,
                times.from(),
                times.to()));

        JFreeChart chart = ChartFactory.createHistogram(times.task(), "time of an epoch [seconds]", "runs", histograms);
        XYPlot plot = chart.getXYPlot();
        plot.setBackgroundPaint(Color.WHITE);
        plot.setDomainGridlinePaint(Color.GRAY);
        plot.setRangeGridlinePaint(Color.GRAY);
        plot.setForegroundAlpha(0.5f);
        plot.getRangeAxis().setStandardTickUnits(NumberAxis.createIntegerTickUnits(Locale.ROOT));
        plot.getDomainAxis().setStandardTickUnits(NumberAxis.createStandardTickUnits(Locale.ROOT));
        XYBarRenderer bars = (XYBarRenderer) plot.getRenderer();
        bars.setBarPainter(new StandardXYBarPainter());
        for (int i = 0; i < runs.size(); i++) {
            bars.setSeriesPaint(i, COLORS.get(i % COLORS.size()));
        }
        String base = runs.containsKey("vanilla")
                ? "vanilla"
                : runs.keySet().iterator().next();
        addRelativeAxis(plot, base, requireNonNull(runs.get(base)));
        return chart;
    }

    private static void addRelativeAxis(XYPlot plot, String base, List<Double> seconds) {
        double mean =
                seconds.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
        NumberAxis relative = new NumberAxis("against the mean of " + base);
        relative.setRange(
                plot.getDomainAxis().getLowerBound() / mean - 1,
                plot.getDomainAxis().getUpperBound() / mean - 1);
        relative.setNumberFormatOverride(
                new DecimalFormat("+0.##%;-0.##%", DecimalFormatSymbols.getInstance(Locale.ROOT)));
        relative.setLabelFont(plot.getDomainAxis().getLabelFont());
        relative.setTickLabelFont(plot.getDomainAxis().getTickLabelFont());
        plot.setDomainAxis(1, relative);
        plot.setDomainAxisLocation(1, AxisLocation.TOP_OR_LEFT);
    }
}
