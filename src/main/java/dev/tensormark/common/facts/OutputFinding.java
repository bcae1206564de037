package dev.tensormark.common.facts;

import dev.tensormark.common.Values;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** How a model's outputs compare with the reference, worst last. A fixture publishes it as the fact {@code output}. */
public enum OutputFinding {
    AGREES,
    UNCHECKED,
    DIFFERS,
    NAN;

    /** The worst of the outputs. */
    public static OutputFinding of(List<OutputRuling> outputs) {
        return outputs.stream()
                .map(one -> one.output().compared() == OutputFacts.Kind.NAN
                        ? NAN
                        : one.differs() ? DIFFERS : one.isCleared() ? AGREES : UNCHECKED)
                .max(Comparator.naturalOrder())
                .orElse(UNCHECKED);
    }

    public boolean isIn(Map<String, Object> facts) {
        return toString().equals(facts.get("output"));
    }

    @Override
    public String toString() {
        return this == NAN ? "NaN" : Values.fold(name());
    }
}
