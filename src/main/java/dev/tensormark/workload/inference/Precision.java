package dev.tensormark.workload.inference;

import dev.tensormark.workload.Values;

/** The number format that an engine computes in. Inputs and outputs keep the model's own types. */
enum Precision {
    F32,
    BF16,
    F16,
    /** The engine's own choice for the device. */
    AUTO;

    @Override
    public String toString() {
        return Values.fold(name());
    }
}
