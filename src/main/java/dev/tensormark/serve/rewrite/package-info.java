/** Writes a faster form of an ONNX model. */
package dev.tensormark.serve.rewrite;
