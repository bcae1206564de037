package dev.tensormark.workload.training;

/** What a {@link Trainer} needs from a model: its step and its optimizer. */
public interface TrainingModule {
    int batchesInAnEpoch();

    /** Runs the batch with this index forward, and returns its loss. */
    float trainingStep(int batch);

    /** Replaces the gradients with those of the last step's loss. */
    void backward();

    /** Called once for each fit. */
    Optimizer configureOptimizer();
}
