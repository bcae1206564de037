package dev.tensormark.workload.training;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.WorkloadException;
import java.util.List;
import java.util.function.BiConsumer;

/** Owns the epochs and hooks of a fit, so that a module need only supply its step. It serves one thread. */
public final class Trainer {
    private final int epochs;
    private final Callback[] callbacks;
    private int epoch;
    private int batch;
    private long steps;
    private float loss = Float.NaN;
    private boolean stopping;

    /** Each hook goes to the callbacks in this order. */
    public Trainer(int epochs, List<? extends Callback> callbacks) {
        if (epochs < 1) {
            throw new BadInputException("epochs must be at least 1, not " + epochs + ".");
        }
        this.epochs = epochs;
        this.callbacks = callbacks.toArray(Callback[]::new);
    }

    /**
     * Trains the module on its batches in order, and returns the last loss.
     *
     * @throws WorkloadException if a loss is not finite
     */
    public float fit(TrainingModule module) {
        epoch = 0;
        batch = 0;
        steps = 0;
        loss = Float.NaN;
        stopping = false;
        try {
            Optimizer optimizer = module.configureOptimizer();
            call(Callback::onFitStart);
            for (int next = 0; next < epochs && !stopping; next++) {
                epoch = next;
                runEpoch(module, optimizer);
            }
            call(Callback::onFitEnd);
            return loss;
        } catch (RuntimeException e) {
            call((callback, trainer) -> callback.onException(trainer, e));
            throw e;
        }
    }

    /** Ends the fit after the batch under way. The hooks for the end of the epoch and of the fit still come. */
    public void stop() {
        stopping = true;
    }

    /** Counted from 0. */
    public int epoch() {
        return epoch;
    }

    /** The index in its epoch of the batch under way. */
    public int batch() {
        return batch;
    }

    /** Optimizer steps made in this fit. */
    public long steps() {
        return steps;
    }

    /** The latest loss, or NaN before the first. */
    public float loss() {
        return loss;
    }

    static float finite(float loss, int epoch, int batch) {
        if (!Float.isFinite(loss)) {
            throw new WorkloadException("The loss became " + loss + " in epoch " + epoch + ", batch " + batch
                    + ", so the model no longer trains. Check the data, or use a larger batch.");
        }
        return loss;
    }

    private void runEpoch(TrainingModule module, Optimizer optimizer) {
        call(Callback::onEpochStart);
        for (int next = 0, batches = module.batchesInAnEpoch(); next < batches && !stopping; next++) {
            batch = next;
            call(Callback::onBatchStart);
            loss = finite(module.trainingStep(batch), epoch, batch);
            call(Callback::onBeforeBackward);
            module.backward();
            call(Callback::onBeforeOptimizerStep);
            optimizer.step();
            steps++;
            call(Callback::onBatchEnd);
        }
        call(Callback::onEpochEnd);
    }

    private void call(BiConsumer<Callback, Trainer> hook) {
        for (Callback callback : callbacks) {
            hook.accept(callback, this);
        }
    }
}
