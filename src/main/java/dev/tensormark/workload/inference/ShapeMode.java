package dev.tensormark.workload.inference;

import dev.tensormark.workload.Values;

/** Whether the engine learns the input's size when it compiles the model, or only at each call. */
enum ShapeMode {
    STATIC,
    DYNAMIC;

    @Override
    public String toString() {
        return Values.fold(name());
    }
}
