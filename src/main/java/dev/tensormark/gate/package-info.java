/** Matches cases, and judges stored results against a baseline and against budgets. */
package dev.tensormark.gate;
