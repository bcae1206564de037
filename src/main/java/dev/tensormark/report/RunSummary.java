package dev.tensormark.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.result.Environment;
import dev.tensormark.result.Measurement;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;

/** The lines at the head of a report that say what was run, when and on what. */
final class RunSummary {
    private static final double GIBIBYTE = 1L << 30;

    private RunSummary() {}

    static List<String> of(List<Results> sources) {
        return sources.stream()
                .flatMap(results -> of(results).stream()
                        .map(line ->
                                sources.size() > 1 && results.run() != null ? results.source() + ": " + line : line))
                .toList();
    }

    /** Twelve digits of a commit, and any mark after them. */
    static String brief(String commit) {
        return commit.replaceFirst("(?<=^.{12})[0-9a-f]+", "");
    }

    static String hardware(Environment machine) {
        return String.format(
                Locale.ROOT,
                "%s, %d %s, %.0f GiB",
                machine.cpu(),
                machine.cores(),
                machine.cores() == 1 ? "core" : "cores",
                machine.memoryBytes() / GIBIBYTE);
    }

    /** All that is known of where each source was measured. */
    static Table environment(List<Results> sources) {
        record Row(String source, String name, String value) {}
        List<Row> rows = new ArrayList<>();
        for (Results results : sources) {
            surroundings(results).forEach((name, value) -> rows.add(new Row(results.source(), name, value)));
        }
        return new TableBuilder<>("Machine and software", rows)
                .textIfVaried("Source", Row::source)
                .text("Item", Row::name)
                .text("Value", Row::value)
                .build();
    }

    private static Map<String, String> surroundings(Results results) {
        Map<String, String> items = new LinkedHashMap<>();
        RunRecord run = results.run();
        if (run == null) {
            Map<String, Set<String>> stated = new TreeMap<>();
            results.measurements()
                    .forEach(measurement -> measurement
                            .conditions()
                            .forEach((name, value) -> stated.computeIfAbsent(name, unseen -> new TreeSet<>())
                                    .add(value)));
            stated.remove(Measurement.SECRETS);
            items.put("Hardware", "not recorded in a JMH file");
            stated.forEach((name, values) -> items.put(StringUtils.capitalize(name), String.join("; ", values)));
            return items;
        }
        Environment machine = run.environment();
        items.put("Started", run.started());
        items.put("Commit", requireNonNullElse(run.commit(), "unknown"));
        items.put("Hardware", hardware(machine));
        items.put("System", machine.os());
        items.put("JVM", machine.jvm());
        items.putAll(machine.libraries());
        machine.files().forEach((file, digest) -> items.put("SHA-256 of " + file, digest));
        return items;
    }

    private static List<String> of(Results results) {
        RunRecord run = results.run();
        if (run == null) {
            return List.of(
                    (results.measurements().isEmpty() ? "No result in " : "JMH results from ") + results.source());
        }
        Environment machine = run.environment();
        List<String> lines = new ArrayList<>();
        lines.add("Run of " + run.started() + ", profile " + run.profile()
                + (run.shard() == null ? "" : ", shard " + run.shard())
                + (run.commit() == null ? "" : ", commit " + brief(run.commit())));
        lines.add(String.join("; ", hardware(machine), machine.os(), machine.jvm()));
        String added = run.cases().stream()
                .flatMap(found -> found.settings().steadying().stream())
                .distinct()
                .sorted(Comparator.reverseOrder())
                .collect(joining(" "));
        if (!added.isEmpty()) {
            lines.add("Mean times are from forks with " + added + "; --plain-forks adds none.");
        }
        run.busyWarning().ifPresent(busy -> lines.add("Warning: " + busy));
        if (run.finished() == null) {
            lines.add("This run is unfinished.");
        } else if (results.measurements().isEmpty()) {
            lines.add("Nothing was measured.");
        }
        return lines;
    }
}
