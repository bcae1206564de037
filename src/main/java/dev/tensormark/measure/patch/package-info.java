/** Changes to the classes that JMH generates, by which they take turns. */
package dev.tensormark.measure.patch;
