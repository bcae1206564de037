package dev.tensormark.cli;

import dev.tensormark.plan.Selection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** How {@code run} and {@code ab} are told which cases to measure, and in what forks. */
public final class SelectionOptions {
    @Parameters(paramLabel = "REGEX", description = "Only the benchmarks whose names match.")
    List<String> patterns = new ArrayList<>();

    @Option(
            names = "-p",
            paramLabel = "NAME=V1,V2",
            description =
                    "Replace a parameter's values, in every benchmark that has it. As REGEX:NAME=V1,V2, only in the benchmarks that match. The flag -lp, with no command word, lists the parameters.")
    List<String> params = new ArrayList<>();

    @Option(
            names = "--shard",
            paramLabel = "I/N",
            description =
                    "Only part I of N, counting from 1, so that N jobs can share a suite. report takes their folders together.")
    @Nullable
    String shard;

    @Option(names = "--exclude", paramLabel = "REGEX", description = "Leave out the benchmarks whose names match.")
    List<String> excludes = new ArrayList<>();

    @Option(
            names = "--plain-forks",
            description = "Add none of the JVM options that reduce noise, such as a pre-touched heap.")
    boolean plainForks;

    public boolean steady() {
        return !plainForks;
    }

    public Selection selection() {
        return new Selection(patterns, params, shard, excludes);
    }
}
