package dev.tensormark.suite;

import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.common.facts.OutputFinding;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.report.view.InferenceTables;
import dev.tensormark.serve.engine.Engine;
import dev.tensormark.workload.inference.OperatorProfile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The operator profiles of one or more cases, side by side. Each case has a letter. */
record ProfileTables(List<Map<String, String>> cases, List<OperatorProfile> profiles) {

    List<Table> all(int nodes) {
        List<Table> tables = new ArrayList<>(
                List.of(cases(IntStream.range(0, cases.size()).boxed().toList()), operators()));
        IntStream.range(0, cases.size()).mapToObj(i -> nodes(i, nodes)).forEach(tables::add);
        return tables;
    }

    private Table cases(List<Integer> rows) {
        Function<Integer, InferenceFacts> facts =
                i -> InferenceFacts.of(profiles.get(i).facts());
        TableBuilder<Integer> table = new TableBuilder<>("Profiled", rows)
                .text("Case", i -> letter(i).strip())
                .text("Model", i -> InferenceTables.model(param(i, "model")))
                .text("Engine", i -> param(i, "engine"))
                .text("Device", i -> String.valueOf(facts.apply(i).device()))
                .text("Precision", i -> String.valueOf(facts.apply(i).precision()))
                .rightAligned("Threads", i -> facts.apply(i).threads())
                .rightAligned("Batch", i -> param(i, "batch"))
                .text("Shape", i -> param(i, "shape"));
        Stream.of("shapes", "inputs", "options")
                .forEach(name -> table.textIfVaried(StringUtils.capitalize(name), i -> param(i, name)));
        return table.rightAligned("Calls", i -> profiles.get(i).calls())
                .number("ms a call", i -> 1e3 * profiles.get(i).callSeconds())
                .number("ms in operators", i -> 1e3 * total(i))
                .text(
                        "Output",
                        i -> Optional.ofNullable(facts.apply(i).output())
                                .filter(found -> found.compareTo(OutputFinding.AGREES) > 0)
                                .orElse(null))
                .note(
                        "The profiler slows each call and counts whole microseconds, so tiny nodes are imprecise. For times use run, and for a ratio ab.")
                .notes(i -> AccuracyFacts.of(profiles.get(i).facts()).adviceOnInputs().stream())
                .build();
    }

    private Table operators() {
        List<Map<String, DoubleSummaryStatistics>> byCase = profiles.stream()
                .map(profile -> profile.nodes().stream()
                        .collect(Collectors.groupingBy(
                                Engine.NodeTime::operator, Collectors.summarizingDouble(Engine.NodeTime::seconds))))
                .toList();
        ToDoubleFunction<String> largest = operator -> byCase.stream()
                .mapToDouble(times -> times.getOrDefault(operator, new DoubleSummaryStatistics())
                        .getSum())
                .max()
                .orElseThrow();
        TableBuilder<String> table = new TableBuilder<>(
                        "Time of a call by operator type",
                        byCase.stream()
                                .flatMap(times -> times.keySet().stream())
                                .distinct()
                                .sorted(Comparator.comparingDouble(largest).reversed())
                                .toList())
                .text("Operator", operator -> operator);
        IntStream.range(0, cases.size()).forEach(i -> {
            BiFunction<String, Function<DoubleSummaryStatistics, String>, String> cell = (operator, show) ->
                    Optional.ofNullable(byCase.get(i).get(operator)).map(show).orElse("");
            table.rightAligned(
                            letter(i) + "Nodes",
                            operator -> cell.apply(operator, times -> String.valueOf(times.getCount())))
                    .rightAligned(letter(i) + "ms", operator -> cell.apply(operator, times -> millis(times.getSum())))
                    .rightAligned(
                            letter(i) + "Share", operator -> cell.apply(operator, times -> share(i, times.getSum())));
        });
        return table.note("These are the operators that the engine made of the model, which may be fused or renamed.")
                .build();
    }

    private Table nodes(int i, int most) {
        List<Engine.NodeTime> all = profiles.get(i).nodes();
        List<Engine.NodeTime> rows = all.stream()
                .sorted(Comparator.comparingDouble(Engine.NodeTime::seconds).reversed())
                .limit(most)
                .toList();
        return new TableBuilder<>(
                        (cases.size() > 1 ? letter(i).strip() + ": the " : "The ") + rows.size() + " slowest nodes of "
                                + all.size(),
                        rows)
                .text("Node", Engine.NodeTime::node)
                .text("Operator", Engine.NodeTime::operator)
                .text("Kernel", Engine.NodeTime::kernel)
                .rightAligned("ms", node -> millis(node.seconds()))
                .rightAligned("Share", node -> share(i, node.seconds()))
                .build();
    }

    private String param(int i, String name) {
        return cases.get(i).getOrDefault(name, "");
    }

    private String letter(int i) {
        return cases.size() > 1 ? (char) ('A' + i) + " " : "";
    }

    private double total(int i) {
        return profiles.get(i).nodes().stream()
                .mapToDouble(Engine.NodeTime::seconds)
                .sum();
    }

    private String share(int i, double seconds) {
        return String.format(Locale.ROOT, "%.1f%%", seconds == 0 ? 0 : 100 * seconds / total(i));
    }

    private static String millis(double seconds) {
        return String.format(Locale.ROOT, "%.3f", 1e3 * seconds);
    }
}
