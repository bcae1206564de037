package dev.tensormark.workload.facts;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** The CUDA device of an array case, or null on the host. */
@API(status = INTERNAL)
public record ArrayFacts(@Nullable String deviceName) {}
