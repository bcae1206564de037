package dev.tensormark.gate.explain;

/**
 * What some samples stand for.
 *
 * @param variance that sampling alone gives the amount
 */
record Cost(double amount, double variance) {
    static final Cost ZERO = new Cost(0, 0);

    static Cost ofASample(double weight) {
        return new Cost(weight, weight * weight);
    }

    Cost plus(Cost other) {
        return new Cost(amount + other.amount, variance + other.variance);
    }

    Cost times(double factor) {
        return new Cost(amount * factor, variance * factor * factor);
    }
}
