/** Stacks equal-shaped float32 arrays into a new one, within and between host memory and a CUDA device. */
package dev.tensormark.workload.array;
