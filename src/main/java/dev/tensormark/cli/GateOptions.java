package dev.tensormark.cli;

import dev.tensormark.gate.Aspect;
import dev.tensormark.plan.Quantities;
import dev.tensormark.report.VerdictReport;
import dev.tensormark.result.Verdicts;
import dev.tensormark.workload.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** What {@code compare} and {@code ab} share: the threshold, and how verdicts become output and an exit status. */
final class GateOptions {
    @Option(
            names = "--threshold",
            paramLabel = "PERCENT",
            description = "The smallest change that counts; 5%% by default.")
    String threshold = "5%";

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text (the default), markdown, json, junit or html.")
    String format = "text";

    @Option(names = "--strict", description = "Exit with 3 if a case is inconclusive.")
    boolean strict;

    @Option(
            names = "--metric",
            paramLabel = "NAME",
            split = ",",
            description = "Judge these beside the mean: allocation, p95, p99, memory, load.")
    List<String> metrics = new ArrayList<>();

    Set<Aspect> aspects() {
        return metrics.stream()
                .filter(name -> !Values.fold(name).equals("mean"))
                .map(name -> Values.choice("metric", name, Aspect.class))
                .collect(Collectors.toSet());
    }

    /** Also refuses a bad format, before any time is spent. */
    double checkedThreshold() {
        VerdictFormat.parse(format);
        return Quantities.threshold("--threshold", threshold);
    }

    int conclude(Verdicts verdicts, Terminal terminal) throws IOException {
        VerdictReport report = new VerdictReport(verdicts, strict);
        verdicts.warnings().stream()
                .filter(warning ->
                        VerdictFormat.parse(format) != VerdictFormat.TEXT || !warning.startsWith(Verdicts.NO_BASELINE))
                .forEach(terminal::warning);
        terminal.result(VerdictFormat.parse(format).render(report));
        if (verdicts.fail()) {
            return ExitStatus.FAILED;
        }
        return report.isUndecided() ? ExitStatus.UNDECIDED : ExitStatus.OK;
    }
}
