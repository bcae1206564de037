package dev.tensormark.measure;

import dev.tensormark.common.Interruption;
import java.io.PrintStream;
import java.util.Collection;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;

/** The JVM-wide actions that running JMH needs. Only the command line may take them, so it passes them in. */
public interface HostJvm extends Interruption {
    /** Runs JMH without its own lock, which the caller holds, and with all that it and its fork print sent to the log. */
    Collection<RunResult> runJmh(Options options, PrintStream log) throws RunnerException;

    /** JMH gives no handle on its fork, so a hung one is ended with every other child. */
    void killChildren();
}
