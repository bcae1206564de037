package dev.tensormark.common.facts;

import dev.tensormark.common.Values;
import java.util.Map;

/** How a model's outputs compare with the reference, worst last. A fixture publishes it as the fact {@code output}. */
public enum OutputFinding {
    UNCHECKED,
    AGREES,
    DIFFERS,
    NAN;

    public boolean isIn(Map<String, Object> facts) {
        return toString().equals(facts.get("output"));
    }

    @Override
    public String toString() {
        return this == NAN ? "NaN" : Values.fold(name());
    }
}
