/** From a profile to cases, from cases to JMH forks, and from forks to a run folder. */
package dev.tensormark.run;
