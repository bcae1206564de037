package dev.tensormark.workload.training;

/** Trained values, and the gradient of the last loss. */
@SuppressWarnings("ArrayRecordComponent") // Shared and changed on purpose.
record Parameter(float[] values, float[] gradient) {}
