/** Measures two sides in turns, so that both meet the same machine. */
package dev.tensormark.lockstep;
