/** Smoothed statistics of a stream of values, such as a training loop's losses and timings. */
package dev.tensormark.workload.meter;
