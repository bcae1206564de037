package dev.tensormark.cli;

import dev.tensormark.common.BadInputException;
import dev.tensormark.report.VerdictDocument;
import dev.tensormark.report.layout.Format;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
import java.io.IOException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code compare} and {@code ab} share: the threshold, and how verdicts become output and an exit status. */
final class GateOptions {
    @Mixin
    ThresholdOptions judging;

    private Format format = Format.TEXT;

    @Option(names = "--strict", description = "Exit with 3 if any case is inconclusive.")
    boolean strict;

    @Option(
            names = "--allow-undecided",
            description = "Exit with 0 even if a case that is inconclusive looks slower, or was not checked.")
    boolean allowUndecided;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text (the default), markdown, json, junit or html.")
    void setFormat(String text) {
        format = Format.parse(text, VerdictDocument.FORMATS);
    }

    void check() {
        if (strict && allowUndecided) {
            throw new BadInputException("Give --strict or --allow-undecided, not both.");
        }
    }

    VerdictDocument document(Verdicts verdicts) {
        return new VerdictDocument(
                verdicts, strict ? Strictness.STRICT : allowUndecided ? Strictness.ALLOW_UNDECIDED : Strictness.USUAL);
    }

    int conclude(Verdicts verdicts, Terminal terminal) throws IOException {
        VerdictDocument document = document(verdicts);
        verdicts.warnings().stream()
                .filter(warning -> format != Format.TEXT || !warning.startsWith(Verdicts.NO_BASELINE))
                .forEach(terminal::warning);
        if (format != Format.TEXT) {
            verdicts.unchecked().all().forEach(terminal::warning);
        }
        terminal.result(format.render(document));
        if (verdicts.fail()) {
            return ExitStatus.FAILED;
        }
        return document.isUndecided() ? ExitStatus.UNDECIDED : ExitStatus.OK;
    }
}
