package dev.tensormark.workload.training;

/** A weight matrix with its copies for BLAS. */
record Weights(Parameter parameter, NativeFloats values, NativeFloats gradient) {
    static Weights uniform(Store store, int length, int fanIn) {
        return new Weights(store.uniform(length, fanIn), store.floats(length), store.floats(length));
    }

    /** Before a forward pass, since the optimizer has changed them. */
    void publishValues() {
        values.write(0, parameter.values(), parameter.values().length);
    }

    /** After a backward pass, for the optimizer. */
    void collectGradient() {
        gradient.read(0, parameter.gradient(), parameter.gradient().length);
    }
}
