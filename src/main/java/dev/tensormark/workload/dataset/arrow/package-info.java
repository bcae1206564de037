/** Arrow's vectors, memory and file layout. */
package dev.tensormark.workload.dataset.arrow;
