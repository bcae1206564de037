/** Installs OpenVINO. */
package dev.tensormark.suite.setup;
