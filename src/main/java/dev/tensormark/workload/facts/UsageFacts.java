package dev.tensormark.workload.facts;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** What a fork's whole process used. Each is null where the system does not tell. */
@API(status = INTERNAL)
public record UsageFacts(
        @Nullable Long maxResidentBytes, @Nullable Double maxCpuSecondsPerCall) {}
