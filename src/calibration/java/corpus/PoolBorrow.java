package corpus;

import java.io.IOException;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.openjdk.jmh.annotations.Threads;

/** Two threads contend for one pool of objects. */
@Threads(2)
public class PoolBorrow extends Dialled {
    private static final int LOANS = 200;
    private static final GenericObjectPool<int[]> POOL = new GenericObjectPool<>(new BasePooledObjectFactory<>() {
        @Override
        public int[] create() {
            return new int[] {1};
        }

        @Override
        public PooledObject<int[]> wrap(int[] made) {
            return new DefaultPooledObject<>(made);
        }
    });

    @Override
    int prepare() {
        return LOANS;
    }

    @Override
    int work() throws IOException {
        int sum = 0;
        for (int i = 0; i < LOANS; i++) {
            int[] lent = borrow();
            sum += lent[0];
            POOL.returnObject(lent);
        }
        return sum;
    }

    @Override
    int editedWork() throws IOException {
        int sum = 0;
        for (int left = LOANS; left > 0; left--) {
            sum += useOnce();
        }
        return sum;
    }

    private static int useOnce() throws IOException {
        int[] lent = borrow();
        int value = lent[0];
        POOL.returnObject(lent);
        return value;
    }

    private static int[] borrow() throws IOException {
        try {
            return POOL.borrowObject();
        } catch (Exception e) {
            throw new IOException(e);
        }
    }
}
