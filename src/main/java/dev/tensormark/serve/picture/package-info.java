/** Decodes pictures and prepares them for a model, for the output check and for a service alike. */
package dev.tensormark.serve.picture;
