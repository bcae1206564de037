/** Measures cases one fork at a time into a run folder, and resumes such a run. */
package dev.tensormark.suite.run;
