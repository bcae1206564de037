/** Starts, watches and ends the JVMs that measure. */
package dev.tensormark.measure;
