/** Errors, quantities, secrets, safe files and other programs. It imports nothing else of the project. */
package dev.tensormark.common;
