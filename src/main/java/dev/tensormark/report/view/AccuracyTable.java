package dev.tensormark.report.view;

import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.report.MeasuredCase;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;

/** Each output's error, for the cases in which it is more than f32's rounding on made-up input. */
final class AccuracyTable {
    private AccuracyTable() {}

    private record Row(MeasuredCase one, AccuracyFacts.Output output) {}

    static Table of(List<MeasuredCase> cases, boolean severalSources) {
        List<Row> rows = cases.stream()
                .filter(AccuracyTable::isTelling)
                .flatMap(one -> AccuracyFacts.outputs(one.facts()).stream().map(output -> new Row(one, output)))
                .toList();
        return new TableBuilder<>("Inference: accuracy of each output", rows)
                .text("Source", row -> severalSources ? row.one.source() : "")
                .textOrNote("Model", row -> InferenceTables.model(row.one.param("model")))
                .textOrNote(
                        "Against",
                        row -> StringUtils.defaultIfEmpty(
                                InferenceTables.unlessAuto(row.one, "reference"),
                                "the same file on ONNX Runtime's CPU"))
                .textIfVaried("Inputs", row -> row.one.param("inputs"))
                .textIfVaried("Options", row -> row.one.param("options"))
                .text("Engine", row -> row.one.param("engine"))
                .textIfVaried("Device", row -> row.one.inUse("device"))
                .text("Precision", row -> row.one.inUse("precision"))
                .textIfVaried("Shapes", row -> row.one.inUse("shapes"))
                .textIfVaried("Threads", row -> row.one.inUse("threads"))
                .rightAligned("Batch", row -> row.one.param("batch"))
                .textIfVaried("Shape", row -> row.one.param("shape"))
                .text("Output", row -> row.output.name())
                .rightAligned("Largest error", row -> row.output.error())
                .rightAligned("SNR dB", row -> row.output.snr())
                .rightAligned(
                        "Calls",
                        row -> Objects.toString(
                                AccuracyFacts.of(row.one.facts()).checkedCalls(), ""))
                .text("On", row -> AccuracyFacts.basis(row.one.facts()))
                .note("SNR: the reference's power over the error's, in all calls. Every 20 dB is a tenth of the error.")
                .build();
    }

    private static boolean isTelling(MeasuredCase one) {
        return !AccuracyFacts.isAgainstItself(one.param("engine"), one.facts())
                && (AccuracyFacts.of(one.facts()).referenceSha256() != null
                        || !AccuracyFacts.isFromGeneratedInput(one.facts())
                        || !"f32".equals(InferenceFacts.of(one.facts()).precision()));
    }
}
