/** The search for the most cameras that a machine can serve. */
package dev.tensormark.suite.capacity;
