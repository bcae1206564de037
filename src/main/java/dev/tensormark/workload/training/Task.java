package dev.tensormark.workload.training;

import dev.tensormark.common.Team;
import dev.tensormark.common.Values;

/** The two models, with the script's batch sizes. */
enum Task {
    RNN(30),
    MNIST(128);

    /** A share of a product that is narrower than the widest vector register takes no less time. */
    private static final int VECTOR_WIDTH = 16;

    final int usualBatch;

    Task(int usualBatch) {
        this.usualBatch = usualBatch;
    }

    Model newModel(Examples examples, int batchRows, long seed, Team team) {
        return this == RNN
                ? new RnnModel(examples, batchRows, seed, team)
                : new MnistModel(examples, batchRows, seed, team);
    }

    /** How many of so many threads the model can keep busy. MNIST's must divide its hidden units. */
    int teamSize(int threads, int batchRows) {
        return this == RNN
                ? Math.min(threads, (batchRows - 1) / VECTOR_WIDTH + 1)
                : Integer.highestOneBit(Math.min(threads, MnistModel.UNITS / VECTOR_WIDTH));
    }

    @Override
    public String toString() {
        return Values.fold(name());
    }
}
