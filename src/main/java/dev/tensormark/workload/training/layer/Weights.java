package dev.tensormark.workload.training.layer;

/** A weight matrix with its copies for BLAS. */
public record Weights(Parameter parameter, NativeFloats values, NativeFloats gradient) {
    public static Weights uniform(Store store, int length, int fanIn) {
        float[] first = store.draw(length, fanIn);
        return of(store, store.parameter(length, i -> first[i]));
    }

    static Weights of(Store store, Parameter parameter) {
        int length = parameter.values().length;
        return new Weights(parameter, store.floats(length), store.floats(length));
    }

    /** Before a forward pass, since the optimizer has changed them. */
    public void publishValues() {
        values.write(0, parameter.values(), parameter.values().length);
    }

    /** After a backward pass, for the optimizer. */
    public void collectGradient() {
        gradient.read(0, parameter.gradient(), parameter.gradient().length);
    }
}
