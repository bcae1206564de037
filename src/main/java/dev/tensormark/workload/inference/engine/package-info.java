/** The inference runtimes behind one interface. */
package dev.tensormark.workload.inference.engine;
