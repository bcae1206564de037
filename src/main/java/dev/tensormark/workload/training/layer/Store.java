package dev.tensormark.workload.training.layer;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.apiguardian.api.API;

/** The parameters and native memory of one model, and the seeded numbers that it starts from. */
@API(status = INTERNAL)
public final class Store implements AutoCloseable {
    private final List<Parameter> parameters = new ArrayList<>();
    private final List<NativeFloats> owned = new ArrayList<>();
    private final SplittableRandom random;

    public Store(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Uniform within 1 / sqrt(fanIn), as PyTorch starts a layer. */
    Parameter uniform(int length, int fanIn) {
        Parameter parameter = constant(length, 0);
        double bound = 1 / Math.sqrt(fanIn);
        for (int i = 0; i < length; i++) {
            parameter.values()[i] = (float) ((2 * random.nextDouble() - 1) * bound);
        }
        return parameter;
    }

    Parameter constant(int length, float value) {
        Parameter parameter = new Parameter(new float[length], new float[length]);
        Arrays.fill(parameter.values(), value);
        parameters.add(parameter);
        return parameter;
    }

    public NativeFloats floats(int length) {
        NativeFloats floats = new NativeFloats(length);
        owned.add(floats);
        return floats;
    }

    SplittableRandom random() {
        return random;
    }

    public List<Parameter> parameters() {
        return parameters;
    }

    @Override
    public void close() {
        owned.forEach(NativeFloats::close);
        owned.clear();
    }
}
