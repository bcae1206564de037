package dev.tensormark.workload.inference;

import dev.tensormark.workload.Values;

enum EngineName {
    ONNXRUNTIME,
    OPENVINO;

    /** A new adapter. Making one loads no native code. */
    Engine create() {
        return switch (this) {
            case ONNXRUNTIME -> new OnnxRuntimeEngine();
            case OPENVINO -> new OpenVinoEngine();
        };
    }

    @Override
    public String toString() {
        return Values.fold(name());
    }
}
