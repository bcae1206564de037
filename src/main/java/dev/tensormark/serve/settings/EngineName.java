package dev.tensormark.serve.settings;

import dev.tensormark.common.Values;

public enum EngineName {
    ONNXRUNTIME,
    OPENVINO;

    @Override
    public String toString() {
        return Values.fold(name());
    }
}
