/** Immutable results, the files that hold them, and the readers of JMH's formats. Files separate measuring from analysis. */
package dev.tensormark.result;
