/**
 * A thin Java API over OpenVINO's C library, with the code that finds or installs that library. Intel's own Java API
 * is not published on Maven Central.
 */
package dev.tensormark.serve.openvino;
