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

    /** Runs two rows together and then alone. They have different lengths where those can share a call. */
    static void onGeneratedRows(BatchRunner runner, RowMaker rows, double tolerance) {
        int longer = rows.canPad() ? Math.min(PADDED_LENGTH, rows.maxLength()) : rows.maxLength();
        List<Row> pair =
                List.of(rows.generated(longer, 1), rows.generated(rows.canPad() ? (longer + 1) / 2 : longer, 2));
        compare(
                runner.run(pair),
                pair.stream().map(row -> runner.run(List.of(row)).get(0)).toList(),
                tolerance);
    }

    /** @throws BadInputException if a row's answer in the batch is further from its answer alone than the tolerance */
    static void compare(List<Response> together, List<Response> alone, double tolerance) {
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
    }
}
