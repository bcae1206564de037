/** Layers and their arithmetic. */
package dev.tensormark.workload.training.layer;
