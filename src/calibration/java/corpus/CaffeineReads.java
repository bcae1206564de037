package corpus;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Random;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Threads;

/** Two threads read one cache. */
@Threads(2)
public class CaffeineReads extends Dialled {
    private static final Cache<Integer, Integer> CACHE =
            Caffeine.newBuilder().maximumSize(20_000).executor(Runnable::run).build();

    private Integer[] keys;

    @Override
    int prepare() {
        IntStream.range(0, 10_000).forEach(key -> CACHE.put(key, 1));
        keys = new Random(1).ints(4000, 0, 10_000).boxed().toArray(Integer[]::new);
        return keys.length;
    }

    @Override
    int work() {
        int hits = 0;
        for (Integer key : keys) {
            hits += CACHE.getIfPresent(key);
        }
        return hits;
    }

    @Override
    int editedWork() {
        int hits = 0;
        for (int i = 0; i < keys.length; i++) {
            hits += read(keys[i]);
        }
        return hits;
    }

    private static int read(Integer key) {
        return CACHE.getIfPresent(key);
    }
}
