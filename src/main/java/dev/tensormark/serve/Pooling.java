package dev.tensormark.serve;

/** How the vectors of a text's tokens become its embedding. Use the one that the model was trained with. */
public enum Pooling {
    /** Their mean, as for all-MiniLM and E5. */
    MEAN,
    /** The first token's, as for BGE. */
    FIRST
}
