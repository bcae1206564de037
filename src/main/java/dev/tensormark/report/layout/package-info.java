/** Renders a document as text, Markdown, CSV, JSON, JUnit XML or HTML. Secrets are masked here, as the text leaves. */
package dev.tensormark.report.layout;
