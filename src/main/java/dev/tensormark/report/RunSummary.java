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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The lines at the head of a report that say what was run, when and on what. */
final class RunSummary {
    private static final double GIBIBYTE = 1L << 30;

    /** The tables name each file anyway. */
    private static final int MOST_FILES_NAMED = 3;

    private RunSummary() {}

    static List<String> of(List<Results> sources) {
        long files = sources.stream().filter(RunSummary::isAJmhFile).count();
        boolean many = files > MOST_FILES_NAMED;
        return Stream.concat(
                        Stream.of("JMH results from " + files + " files").filter(line -> many),
                        sources.stream()
                                .filter(results -> !many || !isAJmhFile(results))
                                .flatMap(results -> of(results).stream()
                                        .map(line -> sources.size() > 1 && results.run() != null
                                                ? results.source() + ": " + line
                                                : line)))
                .toList();
    }

    private static boolean isAJmhFile(Results results) {
        return results.run() == null && !results.isAGap();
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
        if (results.isAGap()) {
            return items;
        }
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
        addedOptions(run)
                .ifPresent(
                        options -> items.put("Added to forks in avgt and thrpt mode, unless --plain-forks", options));
        items.putAll(machine.libraries());
        machine.files().forEach((file, digest) -> items.put("SHA-256 of " + file, digest));
        return items;
    }

    /** A case with much data gets a larger heap, so one option can have several values. */
    private static Optional<String> addedOptions(RunRecord run) {
        Map<String, String> byName = run.cases().stream()
                .flatMap(found -> found.settings().steadying().stream())
                .distinct()
                .collect(Collectors.groupingBy(
                        option -> option.replaceAll("[0-9]", ""), LinkedHashMap::new, joining(" or ")));
        return Optional.of(String.join(", ", byName.values())).filter(text -> !text.isEmpty());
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
        run.busyWarning().ifPresent(busy -> lines.add("Warning: " + busy));
        if (run.finished() == null) {
            lines.add("This run is unfinished.");
        } else if (results.measurements().isEmpty()) {
            lines.add("Nothing was measured.");
        }
        return lines;
    }
}
