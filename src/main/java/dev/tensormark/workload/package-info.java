/** The code being measured, which knows nothing of JMH or of results. */
package dev.tensormark.workload;
