package dev.tensormark.model.compare;

/** The sizes of some reference values and of their errors. */
final class Magnitudes {
    double largest;
    double smallest = Double.POSITIVE_INFINITY;
    double error;
    double signal;
    double noise;
    long count;

    /** Zero if no value is negative. */
    double lowest;

    void add(double expected, double difference) {
        double size = Math.abs(expected);
        // This runs twice for each value. Math.max would also have to order NaN and -0.0.
        if (size > largest) {
            largest = size;
        }
        if (size < smallest) {
            smallest = size;
        }
        if (difference > error) {
            error = difference;
        }
        signal += size * size;
        noise += difference * difference;
        count++;
        if (expected < lowest) {
            lowest = expected;
        }
    }

    void addAll(Magnitudes other) {
        largest = Math.max(largest, other.largest);
        smallest = Math.min(smallest, other.smallest);
        lowest = Math.min(lowest, other.lowest);
        error = Math.max(error, other.error);
        signal += other.signal;
        noise += other.noise;
        count += other.count;
    }
}
