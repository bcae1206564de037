/** Documents, and their sections, tables and charts, as data. */
package dev.tensormark.report.content;
