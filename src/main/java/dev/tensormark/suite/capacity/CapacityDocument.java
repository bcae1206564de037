package dev.tensormark.suite.capacity;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.report.content.Chart;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.content.Section;
import dev.tensormark.report.layout.Format;
import dev.tensormark.report.layout.JsonLayout;
import dev.tensormark.report.view.InferenceTables;
import dev.tensormark.result.Load;
import dev.tensormark.stats.Digits;
import dev.tensormark.stats.Percentiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A capacity answer.
 *
 * @param profile where the guard was saved, or null
 */
public record CapacityDocument(Sizing sizing, @Nullable Path profile) implements Document {
    public static final List<Format> FORMATS = List.of(Format.TEXT, Format.JSON);

    @Override
    public String title() {
        return "Capacity";
    }

    @Override
    public List<Section> summary() {
        List<String> heading = heading();
        for (Sizing.Part part : sizing.models()) {
            if (part.reproduce() != null && sizing.cameras() > 0) {
                heading.addAll(List.of(
                        "",
                        "To use this setting directly on the engine" + of(part)
                                + ("1".equals(part.answer().params().get("streams"))
                                        ? ":"
                                        : ", give each stream a thread and a model of its own:")));
                part.reproduce().lines().forEach(line -> heading.add("  " + line));
                heading.add("  As JSON: " + JsonLayout.line(part.reproduce().settings()));
            }
        }
        if (profile != null) {
            heading.addAll(List.of("", "To check this answer again, as in CI: run --profile \"" + profile + "\""));
        }
        return List.of(
                Section.of("Answer", heading, new CapacityTables(sizing).all()).pruned());
    }

    /** One model's fields stand at the top, unless it came from a load file. */
    @Override
    public Object data() {
        record Single(
                @JsonUnwrapped Sizing.Part model,
                String arrivals,
                @Nullable String profile) {}
        record Several(
                int cameras,
                String arrivals,
                String limit,
                int limitIndex,
                List<Sizing.Part> models,
                @Nullable String profile) {}
        String arrivals = sizing.request().load().arrivals();
        String guard = profile == null ? null : profile.toString();
        return sizing.request().fromFile()
                ? new Several(sizing.cameras(), arrivals, limit().model(), sizing.limit(), sizing.models(), guard)
                : new Single(limit(), arrivals, guard);
    }

    @Override
    public List<Section> page() {
        List<String> lines = heading();
        lines.removeIf(String::isEmpty);
        List<Chart> charts = sizing.models().stream().map(this::chart).toList();
        return List.of(
                Section.ofAnswer("Answer", sizing.cameras() == 0, lines, charts, List.of()),
                Section.of("Details", List.of(), new CapacityTables(sizing).all()));
    }

    String verdict() {
        CapacityAnswer answer = sizing.first();
        String terms = sizing.models().size() > 1
                ? "the deadlines of "
                        + (sizing.models().size() == 2
                                ? "both"
                                : "all " + sizing.models().size()) + " models."
                : String.format(
                        Locale.ROOT,
                        answer.budgetMs() > limit().deadlineMs()
                                ? "a deadline of %2$s ms, since each sends data that often. Waits of up to the budget of %1$s ms were not tested; --queue allows them."
                                : "a budget of %s ms, with each sending data every %s ms.",
                        Digits.plain(answer.budgetMs(), 9),
                        Digits.plain(answer.periodMs(), 9));
        terms += sizing.request().load().spread() ? " Their data is spread over the period." : "";
        CapacityAnswer.Paced paced = answer.paced();
        if (answer.cameras() > 0) {
            return cameras(answer.cameras()) + (answer.cameras() == 1 ? " fits " : " fit ") + terms;
        }
        return (paced == null || paced.cameras() == 1
                        ? "Not even one camera fits "
                        : cameras(paced.cameras()) + " do not fit ")
                + terms;
    }

    private List<String> heading() {
        List<String> lines = new ArrayList<>(List.of(verdict()));
        if (sizing.models().size() > 1) {
            lines.add("The first to miss its deadline is " + InferenceTables.model(limit().model()) + ".");
        }
        if (sizing.cameras() == 0) {
            lines.add(shortfall(limit()));
            lines.add("Allow more time, try fewer cameras, or make the model faster with model optimize.");
        }
        Load.warning(Collections.singletonList(sizing.first().load())).ifPresent(busy -> lines.add("Warning: " + busy));
        for (Sizing.Part part : sizing.models()) {
            CapacityAnswer answer = part.answer();
            lines.addAll(List.of(
                    "",
                    "Model: " + InferenceTables.model(part.model()) + ", shape "
                            + answer.params().get("shape") + ". "
                            + SettingText.output(answer.params(), answer.facts(), answer.tolerance())));
            if (!AccuracyFacts.isFromGeneratedInput(answer.facts())) {
                Optional.ofNullable(InferenceFacts.of(answer.facts()).inputs())
                        .ifPresent(inputs -> lines.add("Checked on: " + inputs + "."));
            }
            AccuracyFacts.of(answer.facts()).adviceOnInputs().ifPresent(lines::add);
            lines.add((sizing.cameras() == 0 ? "Best setting: " : "Setting: ") + SettingText.setting(answer.params())
                    + ".");
            Optional.ofNullable(part.lowerPrecision()).ifPresent(lines::add);
            CapacityAnswer.Paced paced = answer.paced();
            if (paced != null && sizing.models().size() == 1) {
                lines.addAll(paced(part, paced));
            }
        }
        return lines;
    }

    private List<String> paced(Sizing.Part part, CapacityAnswer.Paced paced) {
        double allowed = sizing.request().cameras() == null
                ? Confirmation.MISSES_ALLOWED
                : Confirmation.MISSES_ALLOWED_IN_A_CHECK;
        return List.of(
                "",
                "Load test with " + cameras(paced.cameras()) + ": " + paced.missed() + " of " + paced.periods()
                        + " periods missed the deadline, where " + Digits.plain(100 * allowed, 3) + "% are allowed."
                        + (part.missRate() == null ? "" : " The miss rate is " + part.missRate() + ".")
                        + (part.cpuShare() == null
                                ? ""
                                : String.format(
                                        Locale.ROOT, " The model used %.0f%% of the CPU.", 100 * part.cpuShare())),
                "Wait for a result, for the last camera of each period: " + SettingText.waits(paced.lastCameraMs())
                        + ". The average camera waited " + SettingText.millis(paced.meanWaitMs()) + "."
                        + (paced.lastCameraMs().containsKey("p95")
                                ? ""
                                : " A p95 takes more periods: give --periods " + Percentiles.samplesNeeded(95) + "."));
    }

    private static String shortfall(Sizing.Part part) {
        CapacityAnswer.Paced paced = part.answer().paced();
        if (part.queueGrew()) {
            return "Its queue kept growing: the calls take longer than the period gives them.";
        }
        if (paced == null) {
            double call = part.answer().estimate().callMs();
            double allowed = Math.min(part.deadlineMs(), part.answer().periodMs());
            return String.format(
                    Locale.ROOT,
                    "Its best call took %s with calls back to back, %.2f times the %.0f ms that it may take.",
                    SettingText.millis(call),
                    call / allowed,
                    allowed);
        }
        String slow = paced.lastCameraMs().containsKey("p95") ? "p95" : "max";
        double wait = requireNonNull(paced.lastCameraMs().get(slow));
        return String.format(
                Locale.ROOT,
                "It missed %d of %d periods. Its %s wait was %s, %.2f times the deadline.",
                paced.missed(),
                paced.periods(),
                slow.replace("max", "longest"),
                SettingText.millis(wait),
                wait / part.deadlineMs());
    }

    private Chart chart(Sizing.Part part) {
        List<Chart.Series> lines =
                LatencyLines.of(part.curve(), CapacityAnswer.Paced::cameras, CapacityAnswer.Paced::lastCameraMs);
        int most = part.curve().stream()
                .mapToInt(CapacityAnswer.Paced::cameras)
                .max()
                .orElse(1);
        if (lines.isEmpty()) {
            lines.add(new Chart.Series(
                    "best call, back to back",
                    List.of(new Chart.Point(1, part.answer().estimate().callMs()))));
        }
        lines.add(new Chart.Series(
                part.answer().budgetMs() > part.deadlineMs() ? "deadline" : "budget",
                "limit",
                List.of(new Chart.Point(0, part.deadlineMs()), new Chart.Point(most + 1.0, part.deadlineMs()))));
        return new Chart(
                Chart.Kind.LINES,
                InferenceTables.model(part.model()) + ": latency against cameras",
                Chart.Axis.linear("cameras"),
                Chart.Axis.fitting(
                        "longest wait in a period, from due time [ms]",
                        lines.stream().flatMap(line -> line.points().stream()).mapToDouble(Chart.Point::y)),
                lines,
                sizing.cameras() == 0
                        ? List.of()
                        : List.of(new Chart.Mark(sizing.cameras(), "answer: " + cameras(sizing.cameras()))),
                "Only the answer is sure to have had a whole load test. Under overload the waits grow with the run's length.");
    }

    private Sizing.Part limit() {
        return sizing.models().get(sizing.limit());
    }

    private String of(Sizing.Part part) {
        return sizing.models().size() > 1 ? " for " + part.model() : "";
    }

    private static String cameras(int count) {
        return count + (count == 1 ? " camera" : " cameras");
    }
}
