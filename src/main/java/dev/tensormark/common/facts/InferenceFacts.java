package dev.tensormark.common.facts;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What loading and checking a model found. A stored run may lack any of it.
 *
 * @param threads null on a device that has no thread count
 * @param outputNote which outputs were not checked, and why
 * @param maxDeviation the largest difference of an output from the reference
 * @param maxRelativeDeviation the largest difference as a share of its own part of the output
 * @param minSnrDb the worst output's ratio of signal to noise, within 999 dB either way
 * @param minScore what the {@code score} parameter's measure gave
 */
public record InferenceFacts(
        @Nullable String engineVersion,
        @Nullable String device,
        @Nullable String deviceName,
        @Nullable String precision,
        @Nullable String shapes,
        @Nullable Integer threads,
        @Nullable String weights,
        @Nullable String modelSha256,
        @Nullable String inputs,
        @Nullable String inputsSha256,
        @Nullable OutputFinding output,
        @Nullable String outputNote,
        @Nullable Double maxDeviation,
        @Nullable Double maxRelativeDeviation,
        @Nullable Double minSnrDb,
        @Nullable Double minScore,
        @Nullable Double maxLoadSeconds,
        @Nullable Double maxFirstCallSeconds) {

    public static InferenceFacts of(Map<String, Object> stored) {
        return Facts.read(stored, InferenceFacts.class);
    }
}
