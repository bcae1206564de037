/** What fixtures find, in the types by which it is both published and read. */
package dev.tensormark.workload.facts;
