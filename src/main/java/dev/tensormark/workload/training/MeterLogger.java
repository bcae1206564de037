package dev.tensormark.workload.training;

import dev.tensormark.workload.meter.MeterBuffer;

/** Logs each step's {@code loss}, and its {@code forward_time}, {@code backward_time} and {@code step_time} in seconds. */
public final class MeterLogger implements Callback {
    private final MeterBuffer meters;
    private long started;
    private long forwardEnded;

    public MeterLogger(MeterBuffer meters) {
        this.meters = meters;
    }

    @Override
    public void onBatchStart(Trainer trainer) {
        started = System.nanoTime();
    }

    @Override
    public void onBeforeBackward(Trainer trainer) {
        forwardEnded = System.nanoTime();
        meters.update("loss", trainer.loss());
        meters.update("forward_time", (forwardEnded - started) / 1e9);
    }

    @Override
    public void onBeforeOptimizerStep(Trainer trainer) {
        meters.update("backward_time", (System.nanoTime() - forwardEnded) / 1e9);
    }

    @Override
    public void onBatchEnd(Trainer trainer) {
        meters.update("step_time", (System.nanoTime() - started) / 1e9);
    }
}
