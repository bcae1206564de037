package dev.tensormark.sixth;

import dev.tensormark.common.facts.Facts;
import dev.tensormark.report.CaseCharts;
import dev.tensormark.report.Fastest;
import dev.tensormark.report.MeasuredCase;
import dev.tensormark.report.View;
import dev.tensormark.report.content.Chart;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.result.CaseId;
import java.util.List;

/** Listed in the tests' own {@code META-INF/services}. */
public final class ChecksumView implements View {
    @Override
    public String title() {
        return "Checksums";
    }

    @Override
    public boolean has(CaseId id) {
        return id.className().equals(ChecksumBenchmark.class.getName());
    }

    @Override
    public List<Table> tables(List<MeasuredCase> cases, boolean severalSources) {
        return List.of(new TableBuilder<>("Checksums: speed", cases)
                .text("Bytes", row -> row.param("bytes"))
                .text(
                        "CRC",
                        row -> Long.toHexString(Facts.read(row.facts(), ChecksumBenchmark.Found.class)
                                .checksum()))
                .number("GB/s", ChecksumView::gigabytesASecond)
                .build());
    }

    @Override
    public List<Chart> charts(List<MeasuredCase> cases) {
        return CaseCharts.rows("Bytes summed", "GB/s", cases, ChecksumView::gigabytesASecond);
    }

    @Override
    public List<Fastest.Contest> headline(List<MeasuredCase> cases) {
        return Fastest.among(cases, MeasuredCase::source, row -> "Summing a buffer", MeasuredCase::secondsPerCall);
    }

    private static double gigabytesASecond(MeasuredCase row) {
        return row.number("bytes") / row.secondsPerCall() / 1e9;
    }
}
