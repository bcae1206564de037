package dev.tensormark.workload.training;

import java.util.function.Supplier;

/**
 * One loop's run, made a slice at a time so that other loops can take turns with it. A machine's speed changes within an
 * epoch, and from core to core, so the turns are short and all on one thread. To the loop each slice is a fit of one short
 * epoch. A trainer therefore starts anew for each, which can only add to its overhead.
 */
final class SlicedRun implements TrainingModule, AutoCloseable {
    private static final int STEPS_IN_A_SLICE = 20;

    private final Loop loop;
    private final Model model;
    private final Optimizer optimizer;
    private int epochsLeft;
    private int firstBatch;
    private long nanos;
    private float loss = Float.NaN;

    SlicedRun(Loop loop, Supplier<Model> newModel, int epochs) {
        long start = System.nanoTime();
        this.loop = loop;
        model = newModel.get();
        optimizer = model.configureOptimizer();
        epochsLeft = epochs;
        nanos = System.nanoTime() - start;
    }

    boolean isDone() {
        return epochsLeft == 0;
    }

    void takeTurn() {
        long start = System.nanoTime();
        loss = loop.fit(this, 1);
        nanos += System.nanoTime() - start;
        firstBatch = (firstBatch + batchesInAnEpoch()) % model.batchesInAnEpoch();
        epochsLeft -= firstBatch == 0 ? 1 : 0;
    }

    /** Of building the model and of every turn so far. */
    long nanos() {
        return nanos;
    }

    float loss() {
        return loss;
    }

    @Override
    public int batchesInAnEpoch() {
        return Math.min(STEPS_IN_A_SLICE, model.batchesInAnEpoch() - firstBatch);
    }

    @Override
    public float trainingStep(int batch) {
        return model.trainingStep(firstBatch + batch);
    }

    @Override
    public void backward() {
        model.backward();
    }

    /** The same for every slice, so that the run does the arithmetic of an unbroken one. */
    @Override
    public Optimizer configureOptimizer() {
        return optimizer;
    }

    @Override
    public void close() {
        model.close();
    }
}
