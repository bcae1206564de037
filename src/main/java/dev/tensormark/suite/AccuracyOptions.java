package dev.tensormark.suite;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Values;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.plan.Selection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How every command that checks a model's outputs is told what is close enough. */
final class AccuracyOptions {
    @Option(
            names = "--tolerance",
            paramLabel = "PERCENT|DB",
            description =
                    "How far a model's output may be from the reference: a share of its scale such as 1%%, or a signal-to-noise ratio such as 20dB.")
    @Nullable
    String tolerance;

    @Option(
            names = "--score",
            paramLabel = "top1|cosine|COMMAND",
            description =
                    "Judge the outputs by a score: top1 for the same class, cosine for embeddings, or your own program, which is given two folders and prints a number. top1:axis=1 names the axis.")
    @Nullable
    String score;

    @Option(
            names = "--min-score",
            paramLabel = "NUMBER",
            description = "The least score that is good enough, such as 0.97.")
    @Nullable
    String minScore;

    AccuracyLimit limit() {
        AccuracyLimit given = tolerance == null ? AccuracyLimit.NONE : AccuracyLimit.parse("--tolerance", tolerance);
        return given.withScore(minScore == null ? null : AccuracyLimit.parseScore("--min-score", minScore));
    }

    /** The values of {@code -p}, with the score among them. */
    List<String> addedTo(List<String> params) {
        if (score != null
                && Selection.assignment("score=" + score, "").getValue().size() > 1) {
            throw new BadInputException(
                    "--score cannot hold a comma, at which JMH would cut it. Put the command into a script.");
        }
        return Stream.concat(params.stream(), Stream.ofNullable(score).map("score="::concat))
                .toList();
    }

    /** For a command that decides by the outputs, where a score and its limit make sense only together. */
    void checkPaired(boolean scored) {
        if (scored != (minScore != null)) {
            throw new BadInputException("--score and --min-score go together, as in --score top1 --min-score 0.99.");
        }
    }

    static boolean isScored(Map<String, String> params) {
        return !params.getOrDefault("score", Values.AUTO).equals(Values.AUTO);
    }
}
