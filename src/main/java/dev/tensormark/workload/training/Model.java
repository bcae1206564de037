package dev.tensormark.workload.training;

import dev.tensormark.common.Team;
import dev.tensormark.workload.training.layer.Store;

/** What the two models share: examples taken in order, and Adam. */
abstract class Model implements TrainingModule, AutoCloseable {
    static final float LEARNING_RATE = 0.02f;

    final Store store;
    final Examples examples;
    final int batchRows;

    final Team team;

    Model(Examples examples, int batchRows, long seed, Team team) {
        this.team = team;
        this.examples = examples;
        this.batchRows = batchRows;
        store = new Store(seed);
    }

    @Override
    public int batchesInAnEpoch() {
        return examples.batches(batchRows);
    }

    @Override
    public Optimizer configureOptimizer() {
        return new Adam(store.parameters(), LEARNING_RATE, team);
    }

    @Override
    public void close() {
        store.close();
    }
}
