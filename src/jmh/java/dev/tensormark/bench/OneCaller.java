package dev.tensormark.bench;

import dev.tensormark.common.BadInputException;
import java.util.Map;
import java.util.stream.Collectors;
import org.openjdk.jmh.infra.BenchmarkParams;

/** Refuses the JMH options under which a fixture's numbers would not mean what the tables say. */
final class OneCaller {
    private OneCaller() {}

    /** The case's parameters by name, once the options have passed. */
    static Map<String, String> params(BenchmarkParams run) {
        if (run.getThreads() != 1) {
            throw new BadInputException("This benchmark serves one caller, so -t must be 1. Where the work itself"
                    + " has threads, set them with -p threads=N.");
        }
        if (run.getOpsPerInvocation() != 1) {
            // JMH's result file would not say that its times are divided.
            throw new BadInputException("-opi must be 1. The report command divides by cameras, rows or epochs.");
        }
        return run.getParamsKeys().stream().collect(Collectors.toMap(name -> name, run::getParam));
    }
}
