/** What a report says about any JMH result. A {@link dev.tensormark.report.View} adds what one workload needs. */
package dev.tensormark.report;
