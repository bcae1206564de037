/** Describes the hardware that a benchmark runs on. */
package dev.tensormark.workload.device;
