package dev.tensormark.common.facts;

import org.jspecify.annotations.Nullable;

/** What a fork's whole process used. Each is null where the system does not tell. */
public record UsageFacts(
        @Nullable Long maxResidentBytes, @Nullable Double maxCpuSecondsPerCall) {}
