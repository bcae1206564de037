package corpus;

import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Seeded text, whose words repeat as those of prose do. */
final class Words {
    private final Random random = new Random(1);

    String next() {
        return "w" + Integer.toString((int) Math.pow(50_000, random.nextDouble()) * 7919, 36);
    }

    String sentence(int words) {
        return repeat(words, i -> next() + " ").strip();
    }

    static String repeat(int times, IntFunction<String> part) {
        return IntStream.range(0, times).mapToObj(part).collect(Collectors.joining());
    }
}
