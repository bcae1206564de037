package dev.tensormark.workload.inference.input;

import dev.tensormark.common.Values;

public enum EngineName {
    ONNXRUNTIME,
    OPENVINO;

    @Override
    public String toString() {
        return Values.fold(name());
    }
}
