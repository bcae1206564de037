package corpus;

import java.util.BitSet;
import java.util.Random;
import org.roaringbitmap.RoaringBitmap;

/** Combines a sparse and a dense set of integers. */
public class RoaringXor extends Dialled {
    private RoaringBitmap sparse;
    private RoaringBitmap dense;

    @Override
    int prepare() {
        Random random = new Random(1);
        sparse = RoaringBitmap.bitmapOf(random.ints(60_000, 0, 4_000_000).toArray());
        dense = RoaringBitmap.bitmapOf(random.ints(200_000, 0, 4_000_000).toArray());
        BitSet expected = new BitSet();
        sparse.stream().forEach(expected::flip);
        dense.stream().forEach(expected::flip);
        return expected.cardinality();
    }

    @Override
    int work() {
        return RoaringBitmap.xor(sparse, dense).getCardinality();
    }

    @Override
    int editedWork() {
        RoaringBitmap either = RoaringBitmap.xor(sparse, dense);
        return Math.toIntExact(either.getLongCardinality());
    }
}
