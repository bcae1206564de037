/** The words for each reason that the gate gives. */
package dev.tensormark.report.reason;
