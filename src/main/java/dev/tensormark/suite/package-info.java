/** The commands that need our own benchmarks, and so are not in the gate jar. */
package dev.tensormark.suite;
