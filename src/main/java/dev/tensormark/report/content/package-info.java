/** Tables and charts as data. */
package dev.tensormark.report.content;
