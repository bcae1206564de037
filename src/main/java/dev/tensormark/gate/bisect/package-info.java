/** Finds the commit that changed a case's speed. */
package dev.tensormark.gate.bisect;
