/** Turns texts into tokens. */
package dev.tensormark.serve.text;
