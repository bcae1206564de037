/** Turns a git ref or a jar into a class path, and knows which build this one is. */
package dev.tensormark.project;
