package dev.tensormark.report.reason;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.common.facts.OutputFacts;
import dev.tensormark.common.facts.OutputRuling;
import dev.tensormark.gate.OutputReason;
import dev.tensormark.stats.Digits;

/** The sentences on one output of a model: what was found, against which limit, and where the difference comes from. */
public final class OutputWording {
    private OutputWording() {}

    static String of(OutputReason reason) {
        OutputRuling ruling = reason.ruling();
        OutputFacts output = ruling.output();
        String on = " on " + ruling.basis();
        String found = output.subject() + " " + output.found();
        String limit = Digits.plain(ruling.limit(), 5);
        String share = ReasonWording.percent(ruling.limit());
        String scores =
                output.subject() + " scores " + Digits.plain(requireNonNullElse(output.minScore(), 0.0), 5) + on;
        return switch (ruling.ground()) {
            case WITHIN_TOLERANCE ->
                found + on + (output.minSnrDb() == null ? "." : ", with an SNR of " + output.snr() + " dB.");
            case WITHIN_OWN_SPREAD ->
                found + on + ", which is about as far as the reference is from itself." + cause(output);
            case SCORES_ENOUGH -> scores + ", and needs " + limit + ".";
            case UNDER_SCORE -> scores + ", which is under the least score of " + limit + "." + cause(output);
            case WRONG ->
                found
                        + (output.compared() == OutputFacts.Kind.MISSING
                                        || output.compared() == OutputFacts.Kind.NOW_RANDOM
                                ? ""
                                : on)
                        + "." + cause(output)
                        + (output.compared() == OutputFacts.Kind.OTHER_LABELS
                                ? " No tolerance covers labels; a --score can."
                                : "");
            case OVER_SHARE ->
                (output.compared() == OutputFacts.Kind.OTHER_LABELS
                                ? found + " and is off by " + output.share()
                                : found)
                        + on + ", which is over the tolerance of " + share + "." + cause(output);
            case OVER_AMOUNT ->
                output.subject() + " is off by up to " + output.error() + on + ", which is over its budget of " + limit
                        + "." + cause(output);
            case UNDER_SNR ->
                output.subject() + " has a signal-to-noise ratio of " + output.snr() + " dB" + on
                        + ", which is under the tolerance of " + limit + " dB." + cause(output);
            case NOT_JUDGED ->
                found + on + ", and no limit says whether that will do." + cause(output)
                        + " Judge it with --tolerance, or with a --score that covers it.";
            case NOT_COMPARED -> found + ", so it was not checked. " + cure(output);
            case NOT_SCORED ->
                output.subject()
                        + " was not checked, since the score judges no output of this model. Choose another --score.";
            case UNSEEN_TIE ->
                output.subject()
                        + " has rows that a tie at the end of a TopK or in an ArgMax brought in. The reference has no values for those, so it was not checked. Judge it with --score and --min-score.";
        };
    }

    /** What was found and where it comes from, with no word on a limit. */
    public static String finding(OutputFacts output) {
        return output.subject() + " " + output.found() + "." + cause(output);
    }

    private static String cure(OutputFacts output) {
        return switch (requireNonNull(output.compared())) {
            case RANDOM -> "Judge it with --score and --min-score.";
            case EMPTY -> "Give samples for which it holds values, with -p inputs.";
            case UNREADABLE -> "Export it as a tensor of floats, whole numbers or strings.";
            default -> "Name a model that has it, with -p reference.";
        };
    }

    private static String cause(OutputFacts output) {
        if (output.cause() != OutputFacts.Cause.SETTINGS) {
            return output.cause() == null ? "" : " The difference comes from the file, not from the engine's settings.";
        }
        Double spread = output.maxOwnSpread();
        return " The difference comes from the engine or its settings, not from the file"
                + (spread == null || spread <= AccuracyLimit.ROUNDING
                        ? "."
                        : ": ONNX Runtime's graph optimization alone moves the reference by "
                                + Digits.plain(100 * spread, 2) + "%.");
    }
}
