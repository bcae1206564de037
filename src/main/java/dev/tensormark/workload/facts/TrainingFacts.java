package dev.tensormark.workload.facts;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** What a training case really ran on. Generated data has no digest. */
@API(status = INTERNAL)
public record TrainingFacts(int batch, @Nullable String dataSha256, int examples, int threads) {}
