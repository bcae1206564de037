package dev.tensormark.workload.training.layer;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;

/** The parameters and native memory of one model, and the seeded numbers that it starts from. */
public final class Store implements AutoCloseable {
    private final List<Parameter> parameters;
    private final List<NativeFloats> owned;
    private final SplittableRandom random;
    private final int member;

    /** The parameters whose values a replica shares, in the order in which it will ask for them. */
    private final List<Parameter> shared;

    public Store(long seed) {
        this(new ArrayList<>(), new ArrayList<>(), new SplittableRandom(seed), 0, List.of());
    }

    private Store(
            List<Parameter> parameters,
            List<NativeFloats> owned,
            SplittableRandom random,
            int member,
            List<Parameter> shared) {
        this.parameters = parameters;
        this.owned = owned;
        this.random = random;
        this.member = member;
        this.shared = shared;
    }

    /** The same store, for layers that this member of the team runs and updates. */
    public Store forMember(int other) {
        return new Store(parameters, owned, random, other, shared);
    }

    /** For building the same layers again, with these values and gradients of their own. It is closed with this. */
    public Store replica() {
        return new Store(new ArrayList<>(), owned, random, member, parameters);
    }

    public void addGradientsOf(Store replica) {
        for (int i = 0; i < parameters.size(); i++) {
            float[] sum = parameters.get(i).gradient();
            Elementwise.add(replica.parameters.get(i).gradient(), sum, sum.length);
        }
    }

    /** Uniform within 1 / sqrt(fanIn), as PyTorch starts a layer. */
    public float[] draw(int length, int fanIn) {
        float[] values = new float[length];
        double bound = 1 / Math.sqrt(fanIn);
        for (int i = 0; i < length; i++) {
            values[i] = (float) ((2 * random.nextDouble() - 1) * bound);
        }
        return values;
    }

    public Parameter parameter(int length, IntToDoubleFunction firstValue) {
        float[] values = shared.isEmpty()
                ? new float[length]
                : shared.get(parameters.size()).values();
        for (int i = 0; shared.isEmpty() && i < length; i++) {
            values[i] = (float) firstValue.applyAsDouble(i);
        }
        Parameter parameter = new Parameter(values, new float[length], member);
        parameters.add(parameter);
        return parameter;
    }

    public NativeFloats floats(int length) {
        NativeFloats floats = new NativeFloats(length);
        owned.add(floats);
        return floats;
    }

    public SplittableRandom random() {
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
