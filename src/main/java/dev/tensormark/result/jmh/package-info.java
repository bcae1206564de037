/** Reads JMH's JSON, CSV and text results. */
package dev.tensormark.result.jmh;
