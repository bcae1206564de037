/** Tables made from results alone, and their text, Markdown, CSV and JSON forms. */
package dev.tensormark.report;
