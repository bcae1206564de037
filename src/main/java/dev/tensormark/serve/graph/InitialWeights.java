package dev.tensormark.serve.graph;

import java.util.Arrays;
import java.util.Random;

/** Seeded starting values for weight matrices, in row-major order. */
final class InitialWeights {
    private final Random random;

    InitialWeights(long seed) {
        random = new Random(seed);
    }

    float[] xavierUniform(int rows, int columns) {
        double bound = Math.sqrt(6.0 / (rows + columns));
        float[] matrix = new float[rows * columns];
        for (int i = 0; i < matrix.length; i++) {
            matrix[i] = (float) ((2 * random.nextDouble() - 1) * bound);
        }
        return matrix;
    }

    /** Orthonormal columns, by Gram-Schmidt on normal values. Needs at least as many rows as columns. */
    float[] orthogonal(int rows, int columns) {
        double[][] basis = new double[columns][rows];
        float[] matrix = new float[rows * columns];
        for (int c = 0; c < columns; c++) {
            double[] column = basis[c];
            Arrays.setAll(column, r -> random.nextGaussian());
            for (int earlier = 0; earlier < c; earlier++) {
                removeComponent(column, basis[earlier]);
            }
            double length = Math.sqrt(dot(column, column));
            for (int r = 0; r < rows; r++) {
                column[r] /= length;
                matrix[r * columns + c] = (float) column[r];
            }
        }
        return matrix;
    }

    private static void removeComponent(double[] vector, double[] unit) {
        double overlap = dot(vector, unit);
        for (int i = 0; i < vector.length; i++) {
            vector[i] -= overlap * unit[i];
        }
    }

    private static double dot(double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }
}
