package dev.tensormark.cli;

import dev.tensormark.common.BadInputException;
import dev.tensormark.gate.ExtraMetric;
import dev.tensormark.report.VerdictReport;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
import java.io.IOException;
import java.util.Set;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code compare} and {@code ab} share: the threshold, and how verdicts become output and an exit status. */
final class GateOptions {
    @Mixin
    ThresholdOptions judging;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text (the default), markdown, json, junit or html.")
    String format = "text";

    @Option(names = "--strict", description = "Exit with 3 if any case is inconclusive.")
    boolean strict;

    @Option(
            names = "--allow-undecided",
            description = "Exit with 0 even if a case that is inconclusive looks slower, or was not checked.")
    boolean allowUndecided;

    Strictness strictness() {
        if (strict && allowUndecided) {
            throw new BadInputException("Give --strict or --allow-undecided, not both.");
        }
        return strict ? Strictness.STRICT : allowUndecided ? Strictness.ALLOW_UNDECIDED : Strictness.USUAL;
    }

    Set<ExtraMetric> aspects() {
        return judging.aspects();
    }

    /** Also refuses a bad format, before any time is spent. */
    double checkedThreshold() {
        VerdictFormat.parse(format);
        strictness();
        return judging.threshold();
    }

    int conclude(Verdicts verdicts, Terminal terminal) throws IOException {
        VerdictReport report = new VerdictReport(verdicts, strictness());
        verdicts.warnings().stream()
                .filter(warning ->
                        VerdictFormat.parse(format) != VerdictFormat.TEXT || !warning.startsWith(Verdicts.NO_BASELINE))
                .forEach(terminal::warning);
        if (VerdictFormat.parse(format) != VerdictFormat.TEXT) {
            verdicts.unchecked().all().forEach(terminal::warning);
        }
        terminal.result(VerdictFormat.parse(format).render(report));
        if (verdicts.fail()) {
            return ExitStatus.FAILED;
        }
        return report.isUndecided() ? ExitStatus.UNDECIDED : ExitStatus.OK;
    }
}
