package dev.tensormark.workload.dataset;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The language of the generated text and of the generated tokenizer. */
final class Words {
    static final String SENTENCE = "The small grey turtle was surprisingly fast when challenged.";
    static final List<String> SYLLABLES = "bdfghklmnprstvwz"
            .chars()
            .mapToObj(Character::toString)
            .flatMap(consonant -> Stream.of("a", "e", "i", "o", "u").map(consonant::concat))
            .toList();

    /** More than the tokenizer knows whole, so that some are split. */
    private static final int WORDS = 100_000;

    private Words() {}

    static String word(int rank) {
        return (rank < SYLLABLES.size() ? "" : word(rank / SYLLABLES.size() - 1))
                + SYLLABLES.get(rank % SYLLABLES.size());
    }

    static String sentence(SplittableRandom random) {
        // A rank that is even on a logarithmic scale follows Zipf's law.
        return StringUtils.capitalize(random.doubles(random.nextInt(3, 21))
                .mapToObj(share -> word((int) Math.pow(WORDS, share) - 1))
                .collect(joining(" ", "", ".")));
    }
}
