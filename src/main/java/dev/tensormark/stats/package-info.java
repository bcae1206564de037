/** Statistics: numbers in, numbers out. */
package dev.tensormark.stats;
