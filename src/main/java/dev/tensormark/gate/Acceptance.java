package dev.tensormark.gate;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Quantities;
import dev.tensormark.gate.CaseReason.UnderAcceptance.Ruling;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A slowdown or a removal that is meant.
 *
 * @param limit the largest slowdown that it covers, 0.2 for 20%; null for any
 * @param source where it was given, to follow "Accepted by"
 */
public record Acceptance(Pattern cases, @Nullable Double limit, String source) {
    private static final Pattern WRITTEN = Pattern.compile("(?s)(.+?)(?:\\s+([0-9.]+\\s*%))?");

    /** Reads {@code REGEX} or {@code REGEX 20%}. */
    public static Acceptance parse(String text, String source) {
        Matcher parts = WRITTEN.matcher(text.strip());
        try {
            if (parts.matches() && !parts.group(1).matches("[0-9.]+\\s*%")) {
                return new Acceptance(
                        Pattern.compile(parts.group(1)),
                        parts.group(2) == null ? null : Quantities.threshold("Its limit", parts.group(2)),
                        source);
            }
        } catch (PatternSyntaxException e) {
            throw new BadInputException(
                    "'" + text + "' in " + source + " is not a regular expression: " + e.getDescription() + ".");
        }
        throw new BadInputException(
                source + " needs a pattern for the benchmark's name, and perhaps a limit, as in 'parse 20%'.");
    }

    /** The pattern is looked for in the verdict's name, and in that name followed by the parameters as {@code NAME=VALUE}. */
    boolean covers(CaseId id) {
        return cases.matcher(id.benchmark()).find()
                || cases.matcher(id.benchmark() + " "
                                + StringUtils.join(id.params().entrySet(), ' '))
                        .find();
    }

    /** Whether the finding is accepted, or empty if this acceptance does not apply. A benchmark that fails is never accepted. */
    Optional<Ruling> ruleOn(Finding finding) {
        CaseVerdict.Estimate estimate = finding.estimate();
        if (finding.verdict() == CaseVerdict.Verdict.REGRESSED && !canCover(finding.reason())) {
            return Optional.of(Ruling.NOT_A_SLOWDOWN);
        }
        return switch (finding.verdict()) {
            case REGRESSED -> Optional.of(allows(estimate.ratio()) ? Ruling.ACCEPTED : Ruling.PAST_ITS_LIMIT);
            case MISSING ->
                Optional.of(limit == null ? Ruling.ACCEPTED : Ruling.LIMIT_ON_A_REMOVAL)
                        .filter(ruling -> CaseReason.isARemoval(finding.reason().code()));
            case INCONCLUSIVE ->
                Optional.of(allows(estimate.high()) ? Ruling.ACCEPTED : Ruling.LIMIT_NOT_PROVEN)
                        .filter(ruling -> finding.reason().canBeAccepted() && estimate.ratio() != null);
            default -> Optional.empty();
        };
    }

    /** A model's new answer is no slowdown, so a pattern covers it only if it names the outputs. */
    private boolean canCover(CaseReason reason) {
        return !CaseReason.isABrokenModel(reason.code())
                && (!(reason instanceof CaseReason.OfAnOutput)
                        || cases.pattern().contains("outputs"));
    }

    private boolean allows(@Nullable Double ratio) {
        return limit == null || (ratio != null && ratio <= 1 + limit);
    }
}
