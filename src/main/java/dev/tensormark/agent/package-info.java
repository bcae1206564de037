/**
 * What {@code ab} puts beside a JMH jar that knows nothing of us. It runs on that side's JVM and JMH, so it is compiled
 * for Java 8 and uses nothing but the JDK and long-standing parts of JMH.
 */
package dev.tensormark.agent;
