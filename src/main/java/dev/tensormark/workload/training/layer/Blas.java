package dev.tensormark.workload.training.layer;

import static org.bytedeco.openblas.global.openblas_nolapack.CblasNoTrans;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasRowMajor;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasTrans;
import static org.bytedeco.openblas.global.openblas_nolapack.cblas_sgemm;

import dev.tensormark.workload.Nd4jBackend;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.openblas.global.openblas_nolapack;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Products of row-major matrices on ND4J's OpenBLAS, called directly: an ND4J operation costs 7 us before it starts. The
 * result has m rows and n columns, and k is the size that is summed over.
 */
public final class Blas {
    /**
     * With AVX-512, OpenBLAS does a product of up to so many multiplications without repacking its matrices. A larger one is therefore cut
     * into blocks, which saves a quarter of its time.
     */
    private static final int SMALL_PRODUCT = 1_000_000;

    /** Thinner blocks would cost more than they save. */
    private static final int THINNEST_BLOCK = 48;

    private static final int VECTOR_FLOATS = 16;

    private Blas() {}

    /** Loads ND4J, and returns the number of threads that its BLAS then uses. */
    public static int start(int threads) {
        Nd4jBackend.start();
        Nd4j.getEnvironment().setMaxThreads(threads);
        Nd4j.getEnvironment().setMaxMasterThreads(threads);
        openblas_nolapack.blas_set_num_threads(threads);
        return openblas_nolapack.blas_get_num_threads();
    }

    /** c = a b */
    public static void product(int m, int n, int k, FloatPointer a, FloatPointer b, FloatPointer c) {
        long startOfA = a.position();
        long startOfB = b.position();
        for (int done = 0, block = block(k, m, n); done < k; done += block) {
            a.position(startOfA + done);
            b.position(startOfB + (long) done * n);
            sgemm(CblasNoTrans, CblasNoTrans, m, n, Math.min(block, k - done), a, k, b, n, done == 0 ? 0 : 1, c);
        }
        a.position(startOfA);
        b.position(startOfB);
    }

    /** c = a b + kept c, for the first n of b's columns. */
    public static void accumulate(
            int m, int n, int k, FloatPointer a, FloatPointer b, int columnsOfB, float kept, FloatPointer c) {
        sgemm(CblasNoTrans, CblasNoTrans, m, n, k, a, k, b, columnsOfB, kept, c);
    }

    /** c = a' b + kept c, for the first m of a's columns. */
    public static void transposingLeft(
            int m, int n, int k, FloatPointer a, int columnsOfA, FloatPointer b, float kept, FloatPointer c) {
        long startOfA = a.position();
        long startOfC = c.position();
        for (int done = 0, block = block(m, n, k); done < m; done += block) {
            a.position(startOfA + done);
            c.position(startOfC + (long) done * n);
            sgemm(CblasTrans, CblasNoTrans, Math.min(block, m - done), n, k, a, columnsOfA, b, n, kept, c);
        }
        a.position(startOfA);
        c.position(startOfC);
    }

    /** c = a b' + kept c */
    public static void transposingRight(
            int m, int n, int k, FloatPointer a, FloatPointer b, float kept, FloatPointer c) {
        sgemm(CblasNoTrans, CblasTrans, m, n, k, a, k, b, k, kept, c);
    }

    private static void sgemm(
            int formOfA,
            int formOfB,
            int m,
            int n,
            int k,
            FloatPointer a,
            int columnsOfA,
            FloatPointer b,
            int columnsOfB,
            float kept,
            FloatPointer c) {
        cblas_sgemm(CblasRowMajor, formOfA, formOfB, m, n, k, 1, a, columnsOfA, b, columnsOfB, kept, c, n);
    }

    /** How much of one size goes into a block, beside the whole of the other two. */
    private static int block(int size, int second, int third) {
        long area = (long) second * third;
        if (area * size <= SMALL_PRODUCT || area * THINNEST_BLOCK > SMALL_PRODUCT) {
            return size;
        }
        return (int) (SMALL_PRODUCT / area) / VECTOR_FLOATS * VECTOR_FLOATS;
    }
}
