package dev.tensormark.suite.capacity;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.report.content.Chart;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.content.Section;
import dev.tensormark.report.content.Table;
import dev.tensormark.result.Load;
import dev.tensormark.result.Outcome;
import dev.tensormark.stats.Digits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A text model's capacity answer.
 *
 * @param profile where the guard was saved, or null
 */
public record RateDocument(RateAnswer answer, @Nullable Path profile) implements Document {
    @Override
    public String title() {
        return "Capacity";
    }

    @Override
    public List<Section> summary() {
        List<String> heading = heading();
        if (profile != null) {
            heading.addAll(List.of("", "To check this answer again, as in CI: run --profile \"" + profile + "\""));
        }
        return List.of(Section.of("Answer", heading, tables()).pruned());
    }

    @Override
    public Object data() {
        record Data(
                String model,
                @JsonUnwrapped RateAnswer answer,
                @Nullable Double tolerance,
                String arrivals,
                @Nullable String profile) {}
        return new Data(
                model(), answer, answer.accuracy().share(), "random", profile == null ? null : profile.toString());
    }

    @Override
    public List<Section> page() {
        List<String> lines = heading();
        lines.removeIf(String::isEmpty);
        return List.of(
                Section.ofAnswer("Answer", !answer.fits(), lines, List.of(chart()), List.of()),
                Section.of("Details", List.of(), tables()));
    }

    String verdict() {
        String rate = Digits.plain(answer.paced().requestsPerSecond(), 3) + " requests a second";
        String terms = " a p99 of " + Digits.plain(answer.budgetMs(), 9) + " ms, arriving at random.";
        if (answer.outcome() instanceof Outcome.NotChecked) {
            return "This run cannot tell whether " + rate + " fit" + terms + " Give a longer --duration.";
        }
        return rate + (answer.fits() ? " fit" : " do not fit") + terms;
    }

    private List<String> heading() {
        RateAnswer.Paced paced = answer.paced();
        List<String> lines = new ArrayList<>(List.of(verdict()));
        if (paced.overloaded()) {
            lines.add("They come faster than the model can answer them, so its queue would keep growing.");
        }
        if (answer.outcome() == Outcome.Decided.FAILED) {
            lines.add("Allow more time, try a lower --rate, or make the model faster with model optimize.");
        }
        Load.warning(Collections.singletonList(answer.load())).ifPresent(busy -> lines.add("Warning: " + busy));
        lines.addAll(List.of(
                "",
                "Model: " + model() + ", for up to " + answer.params().get("shape") + " tokens. "
                        + SettingText.output(
                                answer.params(),
                                answer.facts(),
                                answer.accuracy().share()),
                "Checked on: " + InferenceFacts.of(answer.facts()).inputs() + ".",
                (answer.fits() ? "Setting: " : "Best setting: ") + SettingText.setting(answer.params()) + ".",
                "",
                "Load test: " + paced.missed() + " of " + paced.requests() + " requests were late or refused, which is "
                        + paced.missRate() + "."));
        if (!paced.latencyMs().isEmpty()) {
            lines.add("With waiting and tokenizing, a request took: " + SettingText.waits(paced.latencyMs()) + ".");
        }
        return lines;
    }

    private List<Table> tables() {
        return List.of(
                CapacityTables.settings(
                                "The best settings, with calls back to back",
                                answer.estimates(),
                                RateAnswer.Estimate::params)
                        .rightAligned("Requests a second", row -> Math.round(10 * row.requestsPerSecond()) / 10.0)
                        .note(
                                "Each of these was timed for only two seconds, with no budget. Plan only with the answer at the top.")
                        .build(),
                CapacityTables.leftOut("", answer.leftOut()));
    }

    private Chart chart() {
        List<Chart.Series> lines =
                LatencyLines.of(answer.curve(), RateAnswer.Paced::requestsPerSecond, RateAnswer.Paced::latencyMs);
        double most = answer.curve().get(answer.curve().size() - 1).requestsPerSecond();
        lines.add(new Chart.Series(
                "budget",
                "limit",
                List.of(new Chart.Point(0, answer.budgetMs()), new Chart.Point(most, answer.budgetMs()))));
        return new Chart(
                Chart.Kind.LINES,
                model() + ": latency against requests a second",
                Chart.Axis.linear("requests a second"),
                Chart.Axis.fitting(
                        "latency from due time [ms]",
                        lines.stream().flatMap(line -> line.points().stream()).mapToDouble(Chart.Point::y)),
                lines,
                answer.fits() ? List.of(new Chart.Mark(answer.requestsPerSecond(), "answer")) : List.of(),
                "Only the answer is sure to have had a whole load test. The others rest on a few seconds each.");
    }

    private String model() {
        return answer.params().getOrDefault("model", "");
    }
}
