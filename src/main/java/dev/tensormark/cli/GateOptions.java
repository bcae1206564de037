package dev.tensormark.cli;

import dev.tensormark.common.BadInputException;
import dev.tensormark.gate.Acceptance;
import dev.tensormark.gate.Terms;
import dev.tensormark.project.Commit;
import dev.tensormark.report.VerdictDocument;
import dev.tensormark.report.layout.Format;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code compare} and {@code ab} share: the threshold, and how verdicts become output and an exit status. */
public final class GateOptions {
    @Mixin
    ThresholdOptions judging;

    private Format format = Format.TEXT;

    @Option(
            names = "--accept",
            paramLabel = "'REGEX [LIMIT]'",
            description =
                    "Let the benchmarks whose names match be slower, up to a limit such as 20%% if given, or be gone.")
    List<String> accept = new ArrayList<>();

    @Option(names = "--strict", description = "Exit with 3 if any case is inconclusive. This is the default.")
    boolean strict;

    @Option(
            names = "--suspects-only",
            description =
                    "Let an inconclusive case pass if it was measured, warmed up, and looks no slower than its threshold.")
    boolean suspectsOnly;

    @Option(
            names = "--allow-undecided",
            description =
                    "Let all that is inconclusive or not checked pass, except a budget that its case's results cannot check.")
    boolean allowUndecided;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text (the default), markdown, json, junit or html.")
    void setFormat(String text) {
        format = Format.parse(text, VerdictDocument.FORMATS);
    }

    public void check() {
        if (Stream.of(strict, suspectsOnly, allowUndecided)
                        .filter(given -> given)
                        .count()
                > 1) {
            throw new BadInputException("Give only one of --strict, --suspects-only and --allow-undecided.");
        }
    }

    /** With what the commits since the base say, if the base is a ref. */
    public Terms terms(@Nullable String baseRef) {
        List<Acceptance> accepted = new ArrayList<>(
                accept.stream().map(text -> Acceptance.parse(text, "--accept")).toList());
        List<String> warnings = new ArrayList<>();
        if (baseRef != null) {
            for (Commit.Trailer trailer : Commit.trailersSince(baseRef, "HEAD", VerdictDocument.TRAILER)) {
                try {
                    if (trailer.isNew()) {
                        accepted.add(Acceptance.parse(trailer.value(), "commit " + trailer.commit()));
                    } else {
                        warnings.add(
                                "The acceptance in commit " + trailer.commit()
                                        + " does not count, since the history here cannot show that the base lacks that commit. Fetch all of it, as with git fetch --unshallow.");
                    }
                } catch (BadInputException e) {
                    // A message that was pushed cannot be corrected, so it must not stop the gate for good.
                    warnings.add("An acceptance was passed over: " + e.getMessage());
                }
            }
        }
        return judging.terms(accepted, warnings);
    }

    public VerdictDocument document(Verdicts verdicts) {
        return new VerdictDocument(verdicts, strictness());
    }

    private Strictness strictness() {
        return allowUndecided
                ? Strictness.ALLOW_UNDECIDED
                : suspectsOnly ? Strictness.SUSPECTS_ONLY : Strictness.STRICT;
    }

    public int conclude(Verdicts verdicts, Terminal terminal) throws IOException {
        VerdictDocument document = document(verdicts);
        verdicts.warnings().stream()
                .filter(warning -> format != Format.TEXT || !warning.startsWith(Verdicts.NO_BASELINE))
                .forEach(terminal::warning);
        if (format != Format.TEXT) {
            verdicts.unchecked().all().forEach(terminal::warning);
        }
        terminal.result(terminal.render(format, document));
        return ExitStatus.of(verdicts.outcomes(), strictness());
    }
}
