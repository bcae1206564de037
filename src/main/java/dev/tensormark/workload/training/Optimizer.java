package dev.tensormark.workload.training;

/** Changes a module's parameters by their gradients. */
public interface Optimizer {
    void step();
}
