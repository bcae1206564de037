/** Compares two live sides: which cases to measure, on which versions, and when to stop. */
package dev.tensormark.gate.ab;
