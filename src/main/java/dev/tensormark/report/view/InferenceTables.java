package dev.tensormark.report.view;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.Values;
import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.common.facts.Cameras;
import dev.tensormark.common.facts.Facts;
import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.common.facts.OutputFinding;
import dev.tensormark.common.facts.OutputRuling;
import dev.tensormark.common.facts.UsageFacts;
import dev.tensormark.report.Cases;
import dev.tensormark.report.MeasuredCase;
import dev.tensormark.report.TimingColumns;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.report.reason.OutputWording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The tables of the inference benchmark. Where the fixture recorded what was really in use, that is what they show. */
public final class InferenceTables {
    private static final String SELF = "self";

    private InferenceTables() {}

    /** A precision that was left to the engine may turn out to be one that another row has. The earlier row stays. */
    static List<MeasuredCase> withoutTwins(List<MeasuredCase> cases) {
        return Cases.grouped(
                        cases,
                        row -> List.of(
                                Cases.apartFrom(row, "precision"),
                                requireNonNullElse(facts(row).precision(), new Object()),
                                flag(row)))
                .stream()
                .map(twins -> twins.get(0))
                .toList();
    }

    static List<Table> of(List<MeasuredCase> all, boolean severalSources) {
        List<MeasuredCase> cases = Cases.withRivalsTogether(withoutTwins(all));
        List<MeasuredCase> callsFirst = cases.stream()
                .sorted(Comparator.comparing(row -> !row.id().method().equals("infer")))
                .toList();
        Set<@Nullable String> crossChecked = crossCheckedModels(cases);
        List<Table> tables = new ArrayList<>();
        Cases.grouped(callsFirst, InferenceTables::title)
                .forEach(rows -> tables.add(timings(title(rows.get(0)), rows, crossChecked, severalSources)
                        .details(
                                more -> more.noteIfAny(
                                        row -> cases.size() < all.size()
                                                && row.id().method().equals("infer"),
                                        "A row for precision=auto is left out where it came to a precision that has its own row. The CSV and JSON have it."))
                        .build()));
        tables.add(AccuracyTable.of(Cases.ofMethod(cases, "infer"), severalSources));
        tables.add(costs(cases, severalSources));
        tables.add(devices(cases, severalSources));
        return tables;
    }

    /** The first table, and the time for each camera. At batch 1 throughout, those two would be the same. */
    static List<Table> brief(List<MeasuredCase> all) {
        Table first = of(all, false).get(0).brief();
        List<MeasuredCase> rows = Cases.withRivalsTogether(withoutTwins(all)).stream()
                .filter(row -> row.perCamera(50) != null)
                .toList();
        if (rows.stream().allMatch(row -> row.measurement().cameras() == 1)) {
            return List.of(
                    rows.isEmpty()
                            ? first
                            : first.noting(
                                    "At batch 1 a call serves one camera, so these are also the times for each camera."));
        }
        List<Table> tables = new ArrayList<>(List.of(first));
        for (List<MeasuredCase> same : Cases.grouped(rows, InferenceTables::timeUnit)) {
            TableBuilder<MeasuredCase> table = settings(
                    "Inference: latency for each camera (a call's time divided by its batch), in "
                            + timeUnit(same.get(0)),
                    same,
                    false);
            TimingColumns.addPerCamera(table);
            tables.add(table.build().brief().withoutNotes());
        }
        return tables;
    }

    private static String timeUnit(MeasuredCase row) {
        return StringUtils.substringBefore(row.primary().unit(), '/');
    }

    private static String title(MeasuredCase row) {
        String subject = switch (row.id().method()) {
            case "infer" -> "Inference";
            case "coldStart" -> "Cold start (load, compile and first call)";
            default -> row.id().shortName();
        };
        String unit = row.primary().unit();
        if (row.latency() != null) {
            return subject + ": latency of single calls, in " + timeUnit(row);
        }
        return subject + ": " + (row.id().mode().equals("thrpt") ? "throughput" : "mean time") + ", in " + unit + " ("
                + row.id().mode() + " mode)";
    }

    static boolean takesTexts(MeasuredCase row) {
        return Cameras.takesTexts(row.param("inputs"));
    }

    /** A text's own length decides how long a call is, and the parameter only limits it. */
    static String shape(MeasuredCase row) {
        return (takesTexts(row) && row.param("shapes").equals("dynamic") ? "up to " : "") + row.param("shape");
    }

    static String unlessAuto(MeasuredCase row, String param) {
        return row.param(param).equals(Values.AUTO) ? "" : row.param(param);
    }

    private static TableBuilder<MeasuredCase> settings(String title, List<MeasuredCase> rows, boolean severalSources) {
        return new TableBuilder<>(title, rows)
                .text("Source", row -> severalSources ? row.source() : "")
                .textOrNote("Model", row -> model(row.param("model")))
                .textOrNote("Inputs", row -> unlessAuto(row, "inputs"))
                .textOrNote("Reference", row -> unlessAuto(row, "reference"))
                .textOrNote("Options", row -> unlessAuto(row, "options"))
                .textOrNote("Scored by", row -> unlessAuto(row, "score"))
                .text("Engine", row -> row.param("engine"))
                .text("Device", row -> row.inUse("device"))
                .text("Precision", row -> row.inUse("precision"))
                .textOrNote("Shapes", row -> row.inUse("shapes"))
                .textOrNote("Threads", InferenceTables::threads)
                .textIfVaried("Callers", row -> TimingColumns.callers(row.id()))
                .rightAligned("Batch", row -> row.param("batch"))
                .text("Shape", InferenceTables::shape);
    }

    private static TableBuilder<MeasuredCase> timings(
            String title, List<MeasuredCase> rows, Set<@Nullable String> crossChecked, boolean severalSources) {
        TableBuilder<MeasuredCase> table = settings(title, rows, severalSources);
        if (rows.get(0).latency() == null) {
            TimingColumns.addScore(table, "Mean");
            TimingColumns.addRatio(table);
        } else {
            table.score("Mean", MeasuredCase::primary);
            TimingColumns.addPercentiles(table);
            TimingColumns.addRatio(table);
            TimingColumns.addSpread(table);
        }
        return table.notes(row -> Stream.concat(
                        Stream.ofNullable(facts(row).outputNote()),
                        AccuracyFacts.of(row.facts()).adviceOnInputs().stream()))
                .notes(row -> flag(row).equals("DIFFERS")
                        ? differing(row)
                                .limit(1)
                                .filter(ruling -> !ruling.output().name().isEmpty())
                                .map(ruling -> row.param("engine") + " at " + row.inUse("precision") + ": "
                                        + OutputWording.finding(ruling.output()))
                        : Stream.empty())
                .text("Output", InferenceTables::flag)
                .details(more -> more.rightAligned("Deviation", InferenceTables::deviation))
                .number("Score", row -> facts(row).minScore())
                .notes(row -> Stream.ofNullable(
                                row.param("inputs").matches("(?is).*=(pictures|sound|text):.*")
                                        ? facts(row).inputs()
                                        : null)
                        .map(inputs -> "Inputs: " + inputs + "."))
                .noteIfAny(
                        row -> !flag(row).isEmpty(),
                        "Output: NaN means that it holds NaN, and DIFFERS that it is further from the reference than rounding explains. Real data may settle it: see the inputs parameter.")
                .noteIfAny(
                        row -> !row.facts().isEmpty()
                                && facts(row).outputNote() == null
                                && unlessAuto(row, "reference").isEmpty()
                                && !row.param("precision").equals("int8")
                                && !crossChecked.contains(facts(row).modelSha256()),
                        "Where a model ran on a single engine, its output was not cross-checked.")
                .details(more -> more.noteIfAny(
                        row -> !deviation(row).isEmpty(),
                        "Deviation: the largest difference of an output from ONNX Runtime's CPU f32 result"
                                + (rows.stream()
                                                .allMatch(row -> unlessAuto(row, "reference")
                                                        .isEmpty())
                                        ? ""
                                        : " of the reference")
                                + rows.stream()
                                        .filter(row -> !deviation(row).isEmpty())
                                        .map(row -> AccuracyFacts.basis(row.facts()))
                                        .distinct()
                                        .collect(joining(" or ", ", on ", "."))
                                + (rows.stream().anyMatch(row -> deviation(row).equals(SELF))
                                        ? " With self, the row is that result."
                                        : "")))
                .noteIfAny(
                        row -> AccuracyFacts.lacksItsOriginal(row.facts()),
                        "A model with a reduced precision of its own was held only against itself. To see what that precision costs, name its original with -p reference=FILE.")
                .noteIfAny(
                        row -> row.param("options").matches("(.*;)?\\w+\\..*"),
                        "ONNX Runtime ignores a dotted key that it does not know, so check the spelling of the options.")
                .noteIfAny(
                        row -> row.id().method().equals("coldStart"),
                        "Starting the JVM and loading the engine's libraries are not included.")
                .noteIfAny(
                        row -> row.facts().isEmpty(),
                        "A JMH file holds the settings asked for. A run folder also records those really in use.");
    }

    private static Table devices(List<MeasuredCase> cases, boolean severalSources) {
        List<List<String>> rows = cases.stream()
                .filter(row -> StringUtils.isNotEmpty(facts(row).deviceName()))
                .map(row -> List.of(
                        severalSources ? row.source() : "",
                        row.param("engine") + " " + Objects.toString(facts(row).engineVersion(), ""),
                        Objects.toString(facts(row).device(), ""),
                        Objects.toString(facts(row).deviceName(), "")))
                .distinct()
                .toList();
        return new TableBuilder<>("Devices used", rows)
                .text("Source", row -> row.get(0))
                .text("Engine", row -> row.get(1))
                .text("Device", row -> row.get(2))
                .text("Name", row -> row.get(3))
                .build();
    }

    private static String threads(MeasuredCase row) {
        // A device other than the CPU has no thread count, whatever was asked for.
        return row.facts().isEmpty() || facts(row).threads() != null ? row.inUse("threads") : "none";
    }

    private static Table costs(List<MeasuredCase> cases, boolean severalSources) {
        List<MeasuredCase> rows = cases.stream()
                .filter(row -> row.id().method().equals("infer") && facts(row).maxLoadSeconds() != null)
                .toList();
        return settings("Inference: loading, memory and CPU time, in the worst fork", rows, severalSources)
                .number("Load ms", row -> scaled(facts(row).maxLoadSeconds(), 1e3))
                .number("First call ms", row -> scaled(facts(row).maxFirstCallSeconds(), 1e3))
                .number("Peak MiB", row -> scaled(usage(row).maxResidentBytes(), 1.0 / (1 << 20)))
                .number("CPU ms/camera", row -> takesTexts(row) ? null : cpuMillisARow(row))
                .number("CPU ms/text", row -> takesTexts(row) ? cpuMillisARow(row) : null)
                .note("Resident memory and CPU time are the whole process's, the JVM and spinning threads included.")
                .build();
    }

    private static @Nullable Double cpuMillisARow(MeasuredCase row) {
        return scaled(usage(row).maxCpuSecondsPerCall(), 1e3 / row.number("batch"));
    }

    static String flag(MeasuredCase row) {
        OutputFinding output = facts(row).output();
        return output == OutputFinding.NAN
                ? "NaN"
                : output == OutputFinding.DIFFERS && differing(row).findAny().isPresent() ? "DIFFERS" : "";
    }

    /** A score speaks for the outputs that it covers, unless they are broken. */
    private static Stream<OutputRuling> differing(MeasuredCase row) {
        return AccuracyLimit.NONE.judge(row.facts()).stream()
                .filter(ruling -> ruling.isFailed()
                        || (ruling.differs() && ruling.output().minScore() == null));
    }

    /** The reference is ONNX Runtime's, so only another engine's row can bear it out. */
    private static Set<@Nullable String> crossCheckedModels(List<MeasuredCase> cases) {
        return cases.stream()
                .filter(row -> !row.param("engine").equals("onnxruntime"))
                .map(InferenceTables::facts)
                .filter(facts -> facts.maxDeviation() != null || facts.output() == OutputFinding.DIFFERS)
                .map(InferenceFacts::modelSha256)
                .collect(Collectors.toCollection(HashSet::new));
    }

    public static String model(String model) {
        return isBuiltIn(model) ? "built-in MetricGAN+ with untrained weights" : model;
    }

    static boolean isBuiltIn(String model) {
        return model.strip().equalsIgnoreCase("metricgan");
    }

    private static String deviation(MeasuredCase row) {
        Double deviation = facts(row).maxDeviation();
        if (deviation == null) {
            return "";
        }
        return deviation == 0
                ? (AccuracyFacts.isAgainstItself(row.param("engine"), row.facts()) ? SELF : "0")
                : String.format(Locale.ROOT, "%.1e", deviation);
    }

    private static InferenceFacts facts(MeasuredCase row) {
        return InferenceFacts.of(row.facts());
    }

    private static UsageFacts usage(MeasuredCase row) {
        return Facts.read(row.facts(), UsageFacts.class);
    }

    private static @Nullable Double scaled(@Nullable Number value, double scale) {
        return value == null ? null : value.doubleValue() * scale;
    }
}
