package dev.tensormark.report.view;

import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.common.facts.OutputFacts;
import dev.tensormark.report.MeasuredCase;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Each output's error, for the cases in which it is more than f32's rounding on made-up input. */
final class AccuracyTable {
    private AccuracyTable() {}

    private record Row(MeasuredCase measured, OutputFacts output) {}

    static Table of(List<MeasuredCase> cases, boolean severalSources) {
        List<Row> rows = cases.stream()
                .filter(AccuracyTable::isTelling)
                .flatMap(measured ->
                        OutputFacts.allIn(measured.facts()).stream().map(output -> new Row(measured, output)))
                .toList();
        return new TableBuilder<>("Inference: accuracy of each output", rows)
                .text("Source", row -> severalSources ? row.measured.source() : "")
                .textOrNote("Model", row -> InferenceTables.model(row.measured.param("model")))
                .textOrNote(
                        "Against",
                        row -> StringUtils.defaultIfEmpty(
                                InferenceTables.unlessAuto(row.measured, "reference"),
                                "the same file on ONNX Runtime's CPU"))
                .textIfVaried("Inputs", row -> row.measured.param("inputs"))
                .textIfVaried("Options", row -> row.measured.param("options"))
                .text("Engine", row -> row.measured.param("engine"))
                .textIfVaried("Device", row -> row.measured.inUse("device"))
                .text("Precision", row -> row.measured.inUse("precision"))
                .textIfVaried("Shapes", row -> row.measured.inUse("shapes"))
                .textIfVaried("Threads", row -> row.measured.inUse("threads"))
                .rightAligned("Batch", row -> row.measured.param("batch"))
                .textIfVaried("Shape", row -> row.measured.param("shape"))
                .text("Output", row -> row.output.name())
                .rightAligned("Largest error", row -> row.output.error())
                .rightAligned("Of its scale", row -> row.output.share())
                .rightAligned("SNR dB", row -> row.output.snr())
                .text("Finding", row -> row.output.remark())
                .rightAligned(
                        "Calls", row -> AccuracyFacts.of(row.measured.facts()).checkedCalls())
                .text("On", row -> AccuracyFacts.basis(row.measured.facts()))
                .note("SNR: the reference's power over the error's, in all calls. Every 20 dB is a tenth of the error.")
                .build();
    }

    private static boolean isTelling(MeasuredCase measured) {
        return !AccuracyFacts.isAgainstItself(measured.param("engine"), measured.facts())
                && (AccuracyFacts.of(measured.facts()).referenceSha256() != null
                        || !AccuracyFacts.isFromGeneratedInput(measured.facts())
                        || !"f32".equals(InferenceFacts.of(measured.facts()).precision()));
    }
}
