/**
 * Datasets in memory-mapped Arrow files, with map and filter. The JVM needs
 * {@code --add-opens=java.base/java.nio=ALL-UNNAMED}.
 */
package dev.tensormark.workload.dataset;
