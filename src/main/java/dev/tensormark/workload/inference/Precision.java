package dev.tensormark.workload.inference;

import dev.tensormark.workload.Values;

/** The number format that an engine computes in. Inputs and outputs are float32 in all of them. */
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
