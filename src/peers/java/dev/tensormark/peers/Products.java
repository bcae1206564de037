package dev.tensormark.peers;

import dev.tensormark.common.Team;
import dev.tensormark.workload.training.layer.Blas;
import dev.tensormark.workload.training.layer.NativeFloats;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.javacpp.FloatPointer;

/** The matrix products of a training run with nothing between them, shared among threads that never wait for each other. */
final class Products {
    private Products() {}

    static Runnable of(String task, int epochs, int threads) {
        Blas.start(1);
        Team team = new Team(threads);
        NativeFloats images = filled(task.equals("rnn") ? 1 : 60_000 * 784);
        List<Runnable> shares = Stream.generate(
                        () -> task.equals("rnn") ? rnn(30 / threads) : mnist(images, 128 / threads))
                .limit(threads)
                .toList();
        return () -> team.forEach(
                threads,
                share -> IntStream.range(0, epochs)
                        .forEach(epoch -> shares.get(share).run()));
    }

    /** So many of the sequences in 10 batches, of 100 steps each. A step's operand is 20 units, 2 biases and 10 inputs. */
    private static Runnable rnn(int rows) {
        NativeFloats cell = filled(80 * 32);
        NativeFloats head = filled(5 * 21);
        NativeFloats operand = filled(32 * rows);
        NativeFloats gates = filled(80 * rows);
        NativeFloats result = filled(80 * 32);
        return () -> {
            for (int step = 0; step < 10 * 100; step++) {
                Blas.product(80, rows, 32, cell.at(0), operand.at(0), result.at(0));
                Blas.product(5, rows, 21, head.at(0), operand.at(0), result.at(0));
                Blas.product(5, 21, rows, gates.at(0), operand.at(0), result.at(0));
                Blas.transposingLeft(20, rows, 5, head.at(0), 21, gates.at(0), 0, result.at(0));
                Blas.product(80, 32, rows, gates.at(0), operand.at(0), result.at(0));
                Blas.transposingLeft(20, rows, 80, cell.at(0), 32, gates.at(0), 0, result.at(0));
            }
        };
    }

    /** So many of the hidden units, for 60,000 images of 784 pixels in batches of 128, and 10 classes. */
    private static Runnable mnist(NativeFloats images, int units) {
        FloatPointer batch = images.ownPointer();
        NativeFloats weights = filled(784 * units);
        NativeFloats values = filled(128 * 128);
        NativeFloats result = filled(784 * units);
        return () -> {
            for (int first = 0; first < 60_000; first += 128) {
                int rows = Math.min(128, 60_000 - first);
                batch.position(first * 784L);
                Blas.product(rows, units, 784, batch, weights.at(0), result.at(0));
                Blas.product(rows, 10, units, values.at(0), weights.at(0), result.at(0));
                Blas.transposingLeft(units, 10, rows, values.at(0), units, weights.at(0), 0, result.at(0));
                Blas.transposingRight(rows, units, 10, values.at(0), weights.at(0), 0, result.at(0));
                Blas.transposingLeft(784, units, rows, batch, 784, values.at(0), 0, result.at(0));
            }
        };
    }

    private static NativeFloats filled(int length) {
        SplittableRandom random = new SplittableRandom(1);
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = random.nextFloat();
        }
        NativeFloats floats = new NativeFloats(length);
        floats.write(0, values, length);
        return floats;
    }
}
