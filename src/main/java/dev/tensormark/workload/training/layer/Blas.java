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
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, n, 0, c, n);
    }

    /** c = a b + kept c, for the first n of b's columns. */
    public static void accumulate(
            int m, int n, int k, FloatPointer a, FloatPointer b, int columnsOfB, float kept, FloatPointer c) {
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, columnsOfB, kept, c, n);
    }

    /** c = a' b + kept c, for the first m of a's columns. */
    public static void transposingLeft(
            int m, int n, int k, FloatPointer a, int columnsOfA, FloatPointer b, float kept, FloatPointer c) {
        cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, m, n, k, 1, a, columnsOfA, b, n, kept, c, n);
    }

    /** c = a b' + kept c */
    public static void transposingRight(
            int m, int n, int k, FloatPointer a, FloatPointer b, float kept, FloatPointer c) {
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, m, n, k, 1, a, k, b, k, kept, c, n);
    }
}
