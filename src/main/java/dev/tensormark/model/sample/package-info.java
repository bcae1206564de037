/** Makes a model's inputs from the user's pictures, sound and texts. */
package dev.tensormark.model.sample;
