package dev.tensormark.serve;

import dev.tensormark.common.BadInputException;
import dev.tensormark.serve.input.Input;
import dev.tensormark.serve.input.InputPlan;
import dev.tensormark.serve.input.Row;
import dev.tensormark.serve.input.RowMaker;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Makes sure that the other requests in a batch do not move a request's answer. */
final class BatchCheck {
    /** Long enough for padding to show, and short enough for any model's positions. */
    private static final int PADDED_LENGTH = 24;

    private static final int TRIES = 8;

    private BatchCheck() {}

    /** What is known before the model runs. */
    static void checkSettings(Loader loader) {
        InputPlan plan = loader.plan();
        if (!loader.carried().isEmpty()) {
            throw new BadInputException(
                    "A model that carries state cannot be shared. Open a Model for each thread, and give each camera a State.");
        }
        if (plan.batch() > 1 && loader.sharesScales()) {
            throw new BadInputException(
                    "This model quantizes a whole batch on one scale, so one request would move another's answer. Use batch 1.");
        }
        for (Input input : plan.inputs()) {
            if (plan.batch() > 1
                    && (input.batch().exists()
                            ? input.batch().index() != 0
                            : input.constant().isEmpty())) {
                throw new BadInputException("The first axis of the input '" + input.name()
                        + "' is not the batch, so requests cannot share a call. Use batch 1.");
            }
        }
    }

    /**
     * Runs rows together and then alone: two generated ones, of different lengths where those can share a call, and any real ones.
     *
     * @throws BadInputException if a row's two answers differ by more than the tolerance, or the rows could not show that
     */
    static void checkAnswers(BatchRunner runner, RowMaker rows, List<Row> real, int batch, double tolerance) {
        if (batch == 1 || tolerance == 1) {
            return;
        }
        int longer = rows.canPad() ? Math.min(PADDED_LENGTH, rows.maxLength()) : rows.maxLength();
        int shorter = rows.canPad() ? (longer + 1) / 2 : longer;
        // Rows that mix would look the same if their answers were equal, or NaN.
        boolean shown = IntStream.rangeClosed(1, TRIES)
                .mapToObj(seed -> compare(
                        runner, List.of(rows.generated(longer, -seed), rows.generated(shorter, seed)), tolerance))
                .anyMatch(alone -> alone.get(0).distanceFrom(alone.get(1)) > 0
                        && alone.get(0).hasAFiniteValue());
        if (!shown) {
            throw new BadInputException(
                    "Generated input gives this model the same answer each time, or NaN, so it cannot show that requests in a batch leave each other alone. Use batch 1, or a tolerance of 1 to skip the check.");
        }
        for (int from = 0; from < real.size(); from += batch) {
            compare(runner, real.subList(from, Math.min(real.size(), from + batch)), tolerance);
        }
    }

    /** Returns each row's answer alone. */
    private static List<Response> compare(BatchRunner runner, List<Row> batch, double tolerance) {
        List<Response> together = runner.run(batch);
        List<Response> alone =
                batch.stream().map(row -> runner.run(List.of(row)).get(0)).toList();
        double worst = IntStream.range(0, alone.size())
                .mapToDouble(row -> together.get(row).distanceFrom(alone.get(row)))
                .max()
                .orElseThrow();
        if (!(worst <= tolerance)) {
            throw new BadInputException(
                    Double.isFinite(worst)
                            ? String.format(
                                    Locale.ROOT,
                                    "The others in its batch move a request's answer by %.3g%%, and the tolerance is %.3g%%. Use batch 1, or a larger tolerance.",
                                    100 * worst,
                                    100 * tolerance)
                            : "The others in its batch change the shape of a request's answer, or spoil it. Use batch 1.");
        }
        return alone;
    }
}
