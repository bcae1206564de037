package dev.tensormark.workload.inference.input;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.workload.Values;
import org.apiguardian.api.API;

/** The number format that an engine computes in. Inputs and outputs keep the model's own types. */
@API(status = INTERNAL)
public enum Precision {
    F32,
    BF16,
    F16,
    /** Weights of 8 bits, and activations quantized in each call, where LSTM, MatMul and Gemm have weights. */
    INT8,
    /** The engine's own choice for the device. */
    AUTO;

    @Override
    public String toString() {
        return Values.fold(name());
    }
}
