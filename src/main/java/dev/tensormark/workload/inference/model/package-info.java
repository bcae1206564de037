/** Reads and writes model files. */
package dev.tensormark.workload.inference.model;
