package dev.tensormark.common.facts;

import org.jspecify.annotations.Nullable;

/** What a dataset case really ran on. Generated data and the generated tokenizer have no digest. */
public record DatasetFacts(
        @Nullable String datasetSha256,
        long rows,
        int threads,
        @Nullable String tokenizerSha256) {}
