/** Judges stored results against a baseline and against budgets. Lockstep comparison, which measures, is in {@code run}. */
package dev.tensormark.gate;
