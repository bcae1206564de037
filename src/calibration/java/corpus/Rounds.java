package corpus;

import java.util.function.IntToLongFunction;

/** The helper that all of {@link Wide}'s cases share. wide.sh edits the number of rounds, so that six are 20% more work. */
final class Rounds {
    private Rounds() {}

    static long sum(int size, IntToLongFunction work) {
        int rounds = 5;
        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            sum += work.applyAsLong(round);
        }
        return sum + size;
    }
}
