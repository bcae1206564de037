/** The JMH benchmark classes and their fixtures. Profiles override the timing that the annotations give. */
package dev.tensormark.bench;
