package dev.tensormark.capacity;

import static java.util.stream.Collectors.joining;
import static org.apiguardian.api.API.Status.INTERNAL;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.report.layout.JsonLayout;
import dev.tensormark.report.layout.TextLayout;
import dev.tensormark.result.CapacityAnswer;
import dev.tensormark.result.Load;
import dev.tensormark.stats.Percentiles;
import dev.tensormark.view.InferenceTables;
import dev.tensormark.workload.OutputFinding;
import dev.tensormark.workload.facts.InferenceFacts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** A capacity answer as text or JSON. */
@API(status = INTERNAL)
public record CapacityReport(CapacityAnswer answer) {
    /** The profile is where the guard was saved, or null. */
    public String toText(@Nullable Path profile) {
        List<String> heading = new ArrayList<>(List.of(verdict(), "Setting: " + setting(answer.params()) + "."));
        heading.add("Model: " + InferenceTables.model(answer.params().getOrDefault("model", "")) + ", shape "
                + answer.params().get("shape") + ". " + output());
        Load.warning(Collections.singletonList(answer.load())).ifPresent(busy -> heading.add("Warning: " + busy));
        CapacityAnswer.Paced paced = answer.paced();
        if (paced != null) {
            heading.add("");
            heading.add("Paced run of " + cameras(paced.cameras()) + ": " + paced.missed() + " of " + paced.periods()
                    + " periods missed the deadline.");
            heading.add("From when its window was due, the last camera waited: "
                    + paced.lastCameraMs().entrySet().stream()
                            .map(wait -> wait.getKey() + " " + millis(wait.getValue()))
                            .collect(joining(", "))
                    + ". The average camera waited " + millis(paced.meanWaitMs()) + ".");
            if (!paced.lastCameraMs().containsKey("p95")) {
                heading.add("A p95 needs --periods " + Percentiles.samplesNeeded(95) + ".");
            }
        }
        if (profile != null) {
            heading.add("Guard it with: run --profile \"" + profile + "\"");
        }
        Table leftOut = new TableBuilder<>("Left out", answer.leftOut())
                .text("Setting and reason", reason -> reason)
                .build();
        return TextLayout.document(
                heading,
                Stream.of(estimates(), leftOut)
                        .filter(table -> table.rowCount() > 0)
                        .toList());
    }

    public String toJson(@Nullable Path profile) {
        record Document(
                @JsonUnwrapped CapacityAnswer answer,
                double deadlineMs,
                @Nullable String profile) {}
        return JsonLayout.document(new Document(
                answer, Math.min(answer.budgetMs(), answer.periodMs()), profile == null ? null : profile.toString()));
    }

    String verdict() {
        String terms = String.format(
                Locale.ROOT,
                answer.budgetMs() > answer.periodMs()
                        ? "a deadline of %2$.0f ms, since a window comes that often. Waits of up to the budget of %1$.0f ms were not tested."
                        : "a budget of %.0f ms, with a window every %.0f ms.",
                answer.budgetMs(),
                answer.periodMs());
        CapacityAnswer.Paced paced = answer.paced();
        if (answer.cameras() > 0) {
            return cameras(answer.cameras()) + (answer.cameras() == 1 ? " fits " : " fit ") + terms;
        }
        return (paced == null || paced.cameras() == 1
                        ? "Not even one camera fits "
                        : cameras(paced.cameras()) + " do not fit ")
                + terms;
    }

    private String output() {
        InferenceFacts facts = InferenceFacts.of(answer.facts());
        if (facts.output() == OutputFinding.NAN) {
            return "Its output holds NaN for these inputs.";
        }
        if (facts.outputNote() != null) {
            return facts.outputNote();
        }
        Double deviation = facts.maxRelativeDeviation();
        if (deviation == null
                || ("onnxruntime".equals(answer.params().get("engine")) && "cpu".equals(facts.device()))) {
            return "The output was not cross-checked on this engine.";
        }
        return String.format(
                Locale.ROOT,
                "At %s its output is off by %.2g%% of the largest value; the tolerance is %.2g%%.",
                facts.precision(),
                100 * deviation,
                100 * answer.tolerance());
    }

    private Table estimates() {
        List<CapacityAnswer.Estimate> rows = Stream.concat(Stream.of(answer.estimate()), answer.runnersUp().stream())
                .toList();
        TableBuilder<CapacityAnswer.Estimate> table =
                new TableBuilder<>("The best and its runners-up, in a tight loop", rows);
        Stream.of("engine", "device", "precision")
                .forEach(name -> table.text(
                        StringUtils.capitalize(name), row -> row.params().getOrDefault(name, "")));
        Stream.of("batch", "threads", "streams")
                .forEach(name -> table.rightAligned(
                        StringUtils.capitalize(name), row -> row.params().getOrDefault(name, "")));
        return table.number("ms a call", CapacityAnswer.Estimate::callMs)
                .rightAligned("Cameras at most", row -> String.valueOf(row.cameras()))
                .note("These rest on a second each and leave no margin. Plan with the paced figure only.")
                .build();
    }

    private static String setting(Map<String, String> params) {
        return Stream.of("engine", "device", "precision", "batch", "threads", "streams")
                .map(name -> name + "=" + params.get(name))
                .collect(joining(" "));
    }

    private static String cameras(int count) {
        return count + (count == 1 ? " camera" : " cameras");
    }

    private static String millis(double value) {
        return String.format(Locale.ROOT, value < 10 ? "%.2f ms" : "%.1f ms", value);
    }
}
