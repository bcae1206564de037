package dev.tensormark.stats;

/** What measurements say about a new cost beside a base cost. */
public enum Change {
    REGRESSED,
    IMPROVED,
    UNCHANGED,
    INCONCLUSIVE
}
