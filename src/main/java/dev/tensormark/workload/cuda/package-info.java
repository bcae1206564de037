/** CUDA memory, streams and kernels for the workloads. */
package dev.tensormark.workload.cuda;
