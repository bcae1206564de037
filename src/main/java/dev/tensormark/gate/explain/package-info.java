/** Finds where a regression's time or allocation went, from profiles of both sides. */
package dev.tensormark.gate.explain;
