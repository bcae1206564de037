package dev.tensormark.workload.inference.input;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.workload.Values;
import org.apiguardian.api.API;

@API(status = INTERNAL)
public enum EngineName {
    ONNXRUNTIME,
    OPENVINO;

    @Override
    public String toString() {
        return Values.fold(name());
    }
}
