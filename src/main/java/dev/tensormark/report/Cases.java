package dev.tensormark.report;

import static java.util.stream.Collectors.joining;

import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.result.CaseId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Grouping and naming of measured cases. */
public final class Cases {
    private Cases() {}

    /** In the order of their first cases. */
    public static List<List<MeasuredCase>> grouped(List<MeasuredCase> cases, Function<MeasuredCase, Object> key) {
        return List.copyOf(cases.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    /** Sorts each source's cases, and leaves the sources in their order. */
    public static List<MeasuredCase> sorted(List<MeasuredCase> cases, Comparator<MeasuredCase> order) {
        return grouped(cases, MeasuredCase::source).stream()
                .flatMap(own -> own.stream().sorted(order))
                .toList();
    }

    /** The same order, but with rivals next to each other and the first of them on top. */
    public static List<MeasuredCase> withRivalsTogether(List<MeasuredCase> cases) {
        return grouped(
                        cases,
                        row -> row.firstRival() == null
                                ? new Object()
                                : List.of(row.source(), row.firstRival().id()))
                .stream()
                .flatMap(rivals -> rivals.stream()
                        .sorted(Comparator.comparing(row -> row.comparison().isPresent())))
                .toList();
    }

    /** Starts a table that has rivals next to each other, and names each row's source if the report has several. */
    public static TableBuilder<MeasuredCase> table(String title, List<MeasuredCase> cases, boolean severalSources) {
        return new TableBuilder<>(title, withRivalsTogether(cases))
                .text("Source", row -> severalSources ? row.source() : "");
    }

    public static List<MeasuredCase> ofMethod(List<MeasuredCase> cases, String method) {
        return cases.stream().filter(row -> row.id().method().equals(method)).toList();
    }

    /** Equal for the cases of one benchmark and source that differ in these parameters at most. */
    public static Object apartFrom(MeasuredCase row, String... params) {
        Map<String, String> others = new HashMap<>(row.id().params());
        others.keySet().removeAll(List.of(params));
        return List.of(
                row.source(), row.id().benchmark(), row.id().mode(), row.id().threads(), others);
    }

    /** Names each case by all that differs among them, the given parameters aside. */
    public static Function<MeasuredCase, String> names(List<MeasuredCase> cases, String... aside) {
        List<Function<MeasuredCase, String>> parts = new ArrayList<>();
        parts.add(row -> row.id().method());
        cases.stream()
                .flatMap(row -> row.id().params().keySet().stream())
                .distinct()
                .filter(name -> !List.of(aside).contains(name))
                .filter(name -> cases.stream()
                                .map(row -> setting(row, name))
                                .filter(text -> !text.isEmpty())
                                .distinct()
                                .count()
                        > 1)
                .forEach(name -> parts.add(row -> setting(row, name)));
        parts.add(row -> row.id().mode());
        parts.add(row -> row.id().threads() + " calling threads");
        parts.add(MeasuredCase::source);
        parts.removeIf(part -> cases.stream().map(part).distinct().count() < 2);
        return row -> parts.isEmpty()
                ? row.id().method()
                : parts.stream()
                        .map(part -> part.apply(row))
                        .filter(text -> !text.isEmpty())
                        .collect(joining(" "));
    }

    private static String setting(MeasuredCase row, String name) {
        boolean atLength = Views.ALL.stream().anyMatch(view -> view.describesAtLength(name));
        return row.param(name).isEmpty() ? "" : name + "=" + (atLength ? row.param(name) : row.inUse(name));
    }

    /** Such as {@code thrpt mode, 4 threads}. */
    static String mode(CaseId id) {
        return id.mode() + " mode" + (id.threads() > 1 ? ", " + id.threads() + " threads" : "");
    }
}
