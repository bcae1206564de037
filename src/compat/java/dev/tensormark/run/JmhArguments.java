package dev.tensormark.run;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.runner.options.Options;

/**
 * Checks the parameters given on JMH's own command line.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public record JmhArguments(Map<String, List<String>> corrected, List<String> warnings) {
    public static JmhArguments check(Options options, Collection<String> names) {
        dev.tensormark.plan.JmhArguments moved = dev.tensormark.plan.JmhArguments.check(options, names);
        return new JmhArguments(moved.corrected(), moved.warnings());
    }
}
