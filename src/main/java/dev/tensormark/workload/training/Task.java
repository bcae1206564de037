package dev.tensormark.workload.training;

import dev.tensormark.workload.Values;

/** The two models, with the script's batch sizes. */
enum Task {
    RNN(30),
    MNIST(128);

    final int usualBatch;

    Task(int usualBatch) {
        this.usualBatch = usualBatch;
    }

    Model newModel(Examples examples, int batchRows, long seed) {
        return this == RNN ? new RnnModel(examples, batchRows, seed) : new MnistModel(examples, batchRows, seed);
    }

    @Override
    public String toString() {
        return Values.fold(name());
    }
}
