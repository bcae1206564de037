package dev.tensormark.workload.facts;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** What a dataset case really ran on. Generated data and the generated tokenizer have no digest. */
@API(status = INTERNAL)
public record DatasetFacts(
        @Nullable String datasetSha256,
        long rows,
        int threads,
        @Nullable String tokenizerSha256) {}
