package dev.tensormark.workload.dataset;

import dev.tensormark.common.Values;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.arrow.vector.types.pojo.Field;

/** The benchmark's own data: a text and a whole number from 0 to 9 in each row. */
enum GeneratedText {
    /** The script's one sentence. */
    REPEATED,
    /** 3 to 20 made-up words, a few of them common and most rare, as in real text. */
    VARIED;

    private static final int ROWS_IN_A_BATCH = 1000;

    /** A dataset in a temporary file. */
    Dataset write(int rows, String textColumn, String numberColumn) {
        SplittableRandom random = new SplittableRandom(5);
        List<Field> fields =
                List.of(Cells.fieldFor(textColumn, String.class), Cells.fieldFor(numberColumn, Float.class));
        try (IpcWriter writer = new IpcWriter(null, Map.of())) {
            for (int left = rows; left > 0; left -= ROWS_IN_A_BATCH) {
                try (Scope scope = new Scope()) {
                    Batch batch = Batch.empty(fields, scope);
                    int count = Math.min(left, ROWS_IN_A_BATCH);
                    Cells.encode(
                            row -> this == REPEATED ? Words.SENTENCE : Words.sentence(random),
                            count,
                            batch.column(textColumn));
                    Cells.encode(row -> (float) random.nextInt(10), count, batch.column(numberColumn));
                    writer.write(batch);
                }
            }
            return new Dataset(new Source(writer.finish(), null));
        }
    }

    @Override
    public String toString() {
        return Values.fold(name());
    }
}
