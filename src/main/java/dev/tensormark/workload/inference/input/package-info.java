/** The settings of a case, and the inputs that they make for a model. */
package dev.tensormark.workload.inference.input;
