/** Immutable results, and the files that hold them. Files separate measuring from analysis. */
package dev.tensormark.result;
