package dev.tensormark.serve.settings;

import dev.tensormark.common.Values;

/** Whether the engine learns the input's size when it compiles the model, or only at each call. */
public enum ShapeMode {
    STATIC,
    DYNAMIC;

    @Override
    public String toString() {
        return Values.fold(name());
    }
}
