package dev.tensormark.workload.dataset;

import static java.util.stream.Collectors.joining;

import dev.tensormark.workload.Values;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.commons.lang3.StringUtils;

/** The benchmark's own data: a text and a whole number from 0 to 9 in each row. */
enum GeneratedText {
    /** The script's one sentence. */
    REPEATED,
    /** 3 to 20 made-up words, a few of them common and most rare, as in real text. */
    VARIED;

    static final String SENTENCE = "The small grey turtle was surprisingly fast when challenged.";
    static final List<String> SYLLABLES = "bdfghklmnprstvwz"
            .chars()
            .mapToObj(Character::toString)
            .flatMap(consonant -> Stream.of("a", "e", "i", "o", "u").map(consonant::concat))
            .toList();

    /** More than the tokenizer knows whole, so that some are split. */
    private static final int WORDS = 100_000;

    private static final int ROWS_IN_A_BATCH = 1000;

    static String word(int rank) {
        return (rank < SYLLABLES.size() ? "" : word(rank / SYLLABLES.size() - 1))
                + SYLLABLES.get(rank % SYLLABLES.size());
    }

    /** A dataset in a temporary file. */
    Dataset write(int rows, String textColumn, String numberColumn) {
        SplittableRandom random = new SplittableRandom(5);
        List<Field> fields =
                List.of(Cells.fieldFor(textColumn, String.class), Cells.fieldFor(numberColumn, Float.class));
        try (IpcWriter writer = new IpcWriter(null, Map.of())) {
            for (int left = rows; left > 0; left -= ROWS_IN_A_BATCH) {
                try (Scope scope = new Scope()) {
                    Batch batch = Batch.empty(fields, scope, new DictionaryProvider.MapDictionaryProvider());
                    int count = Math.min(left, ROWS_IN_A_BATCH);
                    Cells.encode(
                            row -> this == REPEATED ? SENTENCE : sentence(random), count, batch.column(textColumn));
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

    private static String sentence(SplittableRandom random) {
        // A rank that is even on a logarithmic scale follows Zipf's law.
        return StringUtils.capitalize(random.doubles(random.nextInt(3, 21))
                .mapToObj(share -> word((int) Math.pow(WORDS, share) - 1))
                .collect(joining(" ", "", ".")));
    }
}
