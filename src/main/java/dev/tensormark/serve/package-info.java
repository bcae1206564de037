/** The library for a service: a model on either engine. The inference benchmarks time the same classes. */
package dev.tensormark.serve;
