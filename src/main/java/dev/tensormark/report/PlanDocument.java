package dev.tensormark.report;

import dev.tensormark.common.Quantities;
import dev.tensormark.gate.Coverage;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.content.Section;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.result.CaseId;
import dev.tensormark.select.Impact;
import dev.tensormark.select.Outlook;
import dev.tensormark.select.Part;
import dev.tensormark.select.Shortlist;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * What {@code ab --dry-run} says: each case that would be timed, why, and for how long.
 *
 * @param longestFor the limit on the time for so many cases
 */
public record PlanDocument(
        List<Outlook> cases, Coverage coverage, Function<CaseId, String> labels, IntFunction<Duration> longestFor)
        implements Document {
    @Override
    public List<Section> summary() {
        int count = (int)
                cases.stream().filter(one -> one.fate() != Outlook.Fate.MISSING).count();
        Duration atMost = longestFor.apply(count);
        Duration needed = expected(one -> one.fate() == Outlook.Fate.NEEDED);
        List<String> parts = new ArrayList<>(List.of(count + (count == 1 ? " case" : " cases") + " to measure"
                + (count == 0
                        ? ""
                        : ", in about " + Quantities.format(ObjectUtils.min(atMost, expected(one -> true)))
                                + " and at most " + Quantities.format(atMost))));
        parts.addAll(LeftOutTables.counts(coverage.notMeasured(), coverage.selected()));
        List<String> lines = new ArrayList<>(List.of(String.join("; ", parts) + "."));
        if (needed.compareTo(atMost) > 0) {
            lines.add("The cases that a pass needs would take about " + Quantities.format(needed)
                    + ", so expect exit status 3.");
        }
        List<Table> tables = new ArrayList<>(List.of(
                new TableBuilder<>("Chosen cases", cases)
                        .text("Case", one -> labels.apply(one.id()))
                        .textIfVaried("Mode", one -> one.id().mode())
                        .rightAligned(
                                "Expected",
                                one -> Quantities.format(
                                        Duration.ofSeconds(one.expected().toSeconds())))
                        .text("Plan", PlanDocument::plan)
                        .build(),
                LeftOutTables.notCovered(coverage.selected(), Integer.MAX_VALUE)));
        tables.addAll(LeftOutTables.cases(coverage.notMeasured(), coverage.selected(), LeftOutTables.FEW));
        return List.of(Section.of("", lines, tables).pruned());
    }

    private Duration expected(Predicate<Outlook> which) {
        return Duration.ofSeconds(cases.stream()
                .filter(which)
                .mapToLong(one -> one.expected().toSeconds())
                .sum());
    }

    private static String plan(Outlook one) {
        String action = switch (one.fate()) {
            case NEEDED -> "measure";
            case IF_TIME_REMAINS -> "measure if time remains";
            case MISSING -> "missing";
        };
        Impact impact = one.impact();
        List<String> reasons = new ArrayList<>();
        if (one.editedBenchmark() != null) {
            reasons.add("twice, since " + one.editedBenchmark() + " and other code or files changed");
        }
        if (impact.isAffected()) {
            reasons.add(why(impact.closest().getKey(), impact.closest().getValue()));
        }
        if (impact.growth() > Shortlist.NOTABLE_GROWTH) {
            reasons.add("its instructions or allocation grew by " + Math.round(100 * impact.growth()) + "%");
        }
        return reasons.isEmpty() ? action : action + ": " + String.join("; ", reasons);
    }

    private static String why(Part part, Impact.Touch touch) {
        String name = part.label();
        return switch (part.kind()) {
            case METHOD ->
                switch (touch.contact()) {
                    case TIMED ->
                        name + " changed, and runs "
                                + (touch.weight() < 0.01 ? "under 1" : Math.round(100 * touch.weight()))
                                + "% of its instructions";
                    case CALLABLE -> name + " changed, and its code can call that";
                    default -> name + " changed, and runs in its set-up";
                };
            case CLASS -> "the fields, supertypes or annotations of " + name + " changed";
            case FIELD -> "it uses " + name + ", which changed";
            case OVERRIDE -> "the override " + name + " was added or removed";
            case DECLARATIONS -> "it reflects on " + name + ", whose members changed";
            case RESOURCE, FILE -> "it reads " + (name.isEmpty() ? "the class path" : name) + ", which changed";
            case FOLDER -> "it lists " + (name.isEmpty() ? "the top folder" : name) + ", which changed";
            case NATIVE_CODE -> name + " changed, and its native code could read that";
            case CHILD_PROCESS -> name + " changed, and a process that it starts could read that";
            case NEW_CASE -> "it is new";
            case JVM -> "the sides' JVMs or their options differ";
            case SETTINGS -> "its settings for JMH changed";
            case RUNTIME -> name + " changed, which every case depends on";
            case PARAMETERS -> "its parameters differ";
            case UNTRACED -> "the gate could not see which code it runs: " + StringUtils.abbreviate(name, 200);
        };
    }
}
