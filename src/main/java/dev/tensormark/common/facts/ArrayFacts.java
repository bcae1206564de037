package dev.tensormark.common.facts;

import org.jspecify.annotations.Nullable;

/** The CUDA device of an array case, or null on the host. */
public record ArrayFacts(@Nullable String deviceName) {}
