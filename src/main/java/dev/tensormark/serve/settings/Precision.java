package dev.tensormark.serve.settings;

import dev.tensormark.common.Values;

/** The number format that an engine computes in. Inputs and outputs keep the model's own types. */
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
