/**
 * What every workload shares: reading parameter values, and saying why a case is wrong or cannot run. The code being
 * measured lives in subpackages and knows nothing of JMH or of results.
 */
package dev.tensormark.workload;
