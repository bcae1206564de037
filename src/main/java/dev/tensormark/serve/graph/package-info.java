/** Reads model files, and holds the tensors that they take and give. */
package dev.tensormark.serve.graph;
