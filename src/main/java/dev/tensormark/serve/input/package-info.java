/** The sizes of a model's inputs, and what each is filled with. */
package dev.tensormark.serve.input;
