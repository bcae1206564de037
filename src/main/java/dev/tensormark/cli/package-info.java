/** The command line. Results go to standard output; progress and warnings go to standard error. */
package dev.tensormark.cli;
