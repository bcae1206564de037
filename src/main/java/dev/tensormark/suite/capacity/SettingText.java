package dev.tensormark.suite.capacity;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.Values;
import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.common.facts.OutputFinding;
import dev.tensormark.stats.Digits;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The words that both kinds of capacity answer have for a setting. */
final class SettingText {
    private SettingText() {}

    /** What the check found. The tolerance is null if it is in decibels, or a score takes its place. */
    static String output(Map<String, String> params, Map<String, Object> stored, @Nullable Double tolerance) {
        InferenceFacts facts = InferenceFacts.of(stored);
        if (facts.output() == OutputFinding.NAN) {
            return "Its output holds NaN for these inputs.";
        }
        if (facts.outputNote() != null) {
            return facts.outputNote();
        }
        if (AccuracyFacts.lacksItsOriginal(stored)) {
            return "It has a reduced precision of its own, and was held only against itself. For --tolerance to cover that, name its original with -p reference=FILE.";
        }
        Double deviation = facts.maxRelativeDeviation();
        if (facts.minScore() != null) {
            return "At " + facts.precision() + " its output scores " + Digits.plain(facts.minScore(), 5) + " on "
                    + AccuracyFacts.basis(stored) + ".";
        }
        if (AccuracyFacts.isAgainstItself(String.valueOf(params.get("engine")), stored)) {
            return "ONNX Runtime in f32 is the reference for accuracy, so there was no other output to compare with.";
        }
        if (deviation == null) {
            return "Its output was not compared with a reference.";
        }
        boolean doubtful = AccuracyFacts.isFromGeneratedInput(stored) && !"f32".equals(facts.precision());
        return String.format(
                        Locale.ROOT,
                        "At %s its output is off by %s%% of its scale, on %s; %s.",
                        facts.precision(),
                        Digits.plain(100 * deviation, 2),
                        AccuracyFacts.basis(stored),
                        tolerance == null
                                ? "its signal-to-noise ratio is " + Digits.plain(requireNonNull(facts.minSnrDb()), 3)
                                        + " dB"
                                : "the tolerance is " + Digits.plain(100 * tolerance, 4) + "%")
                + (doubtful ? " Real data can be off by more: give samples with -p inputs=NAME=each:FILE.npy." : "");
    }

    static String setting(Map<String, String> params) {
        return Stream.of("engine", "device", "precision", "batch", "threads", "streams", "options")
                .filter(name -> !params.getOrDefault(name, Values.AUTO).equals(Values.AUTO) || name.equals("precision"))
                .map(name -> name + "=" + params.get(name))
                .collect(joining(" "));
    }

    static String waits(Map<String, Double> percentiles) {
        return percentiles.entrySet().stream()
                .map(wait -> wait.getKey() + " " + millis(wait.getValue()))
                .collect(joining(", "));
    }

    static String millis(double value) {
        return String.format(Locale.ROOT, value < 10 ? "%.2f ms" : "%.1f ms", value);
    }
}
