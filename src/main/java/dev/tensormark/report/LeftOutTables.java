package dev.tensormark.report;

import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.Selected;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The tables of what a comparison did not time: the changed methods that no benchmark runs, and the cases that it left out. */
final class LeftOutTables {
    /** For a terminal or a comment. */
    static final int FEW = 20;

    private LeftOutTables() {}

    static Table notCovered(@Nullable Selected selected, int most) {
        List<String> methods = selected == null ? List.of() : selected.notCovered();
        return new TableBuilder<>(
                        "Not covered: no benchmark was seen to run "
                                + (methods.size() == 1
                                        ? "this changed method"
                                        : "these " + methods.size() + " changed methods")
                                + (methods.size() > most ? ", of which " + most + " are shown" : ""),
                        methods.stream().limit(most).toList())
                .text("Method", method -> method)
                .build();
    }

    static List<Table> cases(List<CaseId> notAffected, @Nullable Selected selected, int most) {
        return List.of(
                byBenchmark(
                        "Affected, but not judged, since other cases cover the same changes",
                        selected == null ? List.of() : selected.notTimed(),
                        most),
                byBenchmark("Not affected, since they run nothing that changed", notAffected, most));
    }

    /** With too many benchmarks for so many rows, it has one for each class. */
    private static Table byBenchmark(String title, List<CaseId> cases, int most) {
        boolean many = cases.stream().map(CaseId::benchmark).distinct().count() > most;
        List<List<CaseId>> rows = List.copyOf(cases.stream()
                .collect(Collectors.groupingBy(
                        many ? CaseId::className : CaseId::benchmark, TreeMap::new, Collectors.toList()))
                .values());
        return new TableBuilder<>(
                        title + (rows.size() > most ? " (" + most + " of " + rows.size() + " classes)" : ""),
                        rows.stream().limit(most).toList())
                .text(
                        "Benchmark",
                        ids -> many
                                ? StringUtils.substringBefore(ids.get(0).shortName(), '.')
                                : ids.get(0).shortName())
                .rightAligned("Cases", List::size)
                .build();
    }

    /** As in "3 affected but not judged", for a first line. */
    static List<String> counts(List<CaseId> notAffected, @Nullable Selected selected) {
        int notTimed = selected == null ? 0 : selected.notTimed().size();
        return Stream.of(notTimed + " affected but not judged", notAffected.size() + " not affected")
                .filter(count -> !count.startsWith("0"))
                .toList();
    }
}
