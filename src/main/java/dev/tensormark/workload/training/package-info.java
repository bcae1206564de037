/** Two small models that really train, and a {@link dev.tensormark.workload.training.Trainer} to run them. */
package dev.tensormark.workload.training;
