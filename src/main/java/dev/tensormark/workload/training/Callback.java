package dev.tensormark.workload.training;

/** Hooks into a fit, listed in the order in which they come. The trainer tells where the fit is, and can be stopped. */
public interface Callback {
    default void onFitStart(Trainer trainer) {}

    default void onEpochStart(Trainer trainer) {}

    default void onBatchStart(Trainer trainer) {}

    default void onBeforeBackward(Trainer trainer) {}

    default void onBeforeOptimizerStep(Trainer trainer) {}

    default void onBatchEnd(Trainer trainer) {}

    default void onEpochEnd(Trainer trainer) {}

    default void onFitEnd(Trainer trainer) {}

    /** Comes in place of the remaining hooks, before the exception leaves the fit. */
    default void onException(Trainer trainer, RuntimeException exception) {}
}
