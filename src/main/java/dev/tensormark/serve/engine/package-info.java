/** The inference runtimes behind one interface. */
package dev.tensormark.serve.engine;
