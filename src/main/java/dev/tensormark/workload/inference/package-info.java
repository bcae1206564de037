/** Inference of an ONNX model, the built-in MetricGAN+ mask network by default, on ONNX Runtime or OpenVINO. */
package dev.tensormark.workload.inference;
