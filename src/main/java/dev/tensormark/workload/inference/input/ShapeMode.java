package dev.tensormark.workload.inference.input;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.workload.Values;
import org.apiguardian.api.API;

/** Whether the engine learns the input's size when it compiles the model, or only at each call. */
@API(status = INTERNAL)
public enum ShapeMode {
    STATIC,
    DYNAMIC;

    @Override
    public String toString() {
        return Values.fold(name());
    }
}
