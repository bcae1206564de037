/** How a model is to be run, as typed values. */
package dev.tensormark.serve.settings;
