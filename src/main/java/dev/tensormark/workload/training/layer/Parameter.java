package dev.tensormark.workload.training.layer;

/** Trained values, and the gradient of the last loss, and which member of the team updates them. */
@SuppressWarnings("ArrayRecordComponent") // Shared and changed on purpose.
public record Parameter(float[] values, float[] gradient, int member) {}
