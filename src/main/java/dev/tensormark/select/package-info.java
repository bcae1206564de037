/** What changed between two sides, which cases run it, and which of those to time. */
package dev.tensormark.select;
