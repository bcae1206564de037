/** Labelled images, and the files that they come in. */
package dev.tensormark.workload.training.images;
