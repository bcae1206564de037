/** One view for each workload. They need no native code, so both jars have them. */
package dev.tensormark.report.view;
