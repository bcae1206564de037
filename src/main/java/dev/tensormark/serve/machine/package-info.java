/** This machine and this process. */
package dev.tensormark.serve.machine;
