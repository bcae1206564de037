/** Compares the outputs of a model with those of a reference, and scores them. */
package dev.tensormark.model.compare;
