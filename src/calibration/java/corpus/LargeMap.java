package corpus;

import java.util.Map;
import java.util.SplittableRandom;
import org.apache.commons.collections4.map.HashedMap;

/** Reads and now and then replaces entries of a map that keeps about 300 MB alive. */
public class LargeMap extends Dialled {
    private static final int ENTRIES = 1_000_000;

    private final Map<Integer, byte[]> map = new HashedMap<>(2 * ENTRIES);
    private final SplittableRandom random = new SplittableRandom(1);

    @Override
    int prepare() {
        for (int key = 0; key < ENTRIES; key++) {
            map.put(key, new byte[230]);
        }
        return 500 * 230;
    }

    @Override
    int work() {
        int bytes = 0;
        map.put(random.nextInt(ENTRIES), new byte[230]);
        for (int i = 0; i < 500; i++) {
            bytes += map.get(random.nextInt(ENTRIES)).clone().length;
        }
        return bytes;
    }

    @Override
    int editedWork() {
        map.put(anyKey(), new byte[230]);
        int bytes = 0;
        for (int left = 500; left > 0; left--) {
            byte[] copy = map.get(anyKey()).clone();
            bytes += copy.length;
        }
        return bytes;
    }

    private int anyKey() {
        return random.nextInt(ENTRIES);
    }
}
