/** Lays tables and charts out as text, Markdown, CSV, JSON, JUnit XML and HTML. */
package dev.tensormark.report.layout;
