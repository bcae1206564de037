/** The timed inference calls: one at a time, for cameras, and for requests. */
package dev.tensormark.workload.inference;
