/** Checks a loaded model's answers against a reference. */
package dev.tensormark.model.check;
