package dev.tensormark.common.facts;

import org.jspecify.annotations.Nullable;

/** What a training case really ran on. Generated data has no digest. */
public record TrainingFacts(int batch, @Nullable String dataSha256, int examples, int threads) {}
