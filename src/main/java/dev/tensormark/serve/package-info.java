/** Runs a model on either engine, for a service. The inference benchmarks time the same classes. */
package dev.tensormark.serve;
