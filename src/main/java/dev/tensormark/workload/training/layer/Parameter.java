package dev.tensormark.workload.training.layer;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** Trained values, and the gradient of the last loss, and which member of the team updates them. */
@SuppressWarnings("ArrayRecordComponent") // Shared and changed on purpose.
@API(status = INTERNAL)
public record Parameter(float[] values, float[] gradient, int member) {}
