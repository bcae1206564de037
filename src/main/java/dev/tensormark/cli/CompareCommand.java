package dev.tensormark.cli;

import dev.tensormark.gate.StoredComparison;
import dev.tensormark.plan.ProfileReader;
import dev.tensormark.result.GateRule;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "compare", description = "Judge stored results against stored baseline results, and against budgets.")
public final class CompareCommand extends Subcommand implements Callable<Integer> {

    @Parameters(
            index = "0",
            paramLabel = "BASE",
            description = "A run folder, a JMH result file, or a folder of these.")
    Path base;

    @Parameters(index = "1", paramLabel = "NEW", description = "The same for the code under test.")
    Path next;

    @Option(
            names = "--profile",
            paramLabel = "NAME|FILE",
            description =
                    "Take thresholds and budgets from this profile. By default the stricter of those that BASE and NEW were run with.")
    @Nullable
    String profile;

    @Mixin
    GateOptions gate;

    @Override
    public Integer call() throws IOException {

        gate.check();
        List<GateRule> rules =
                profile == null ? null : ProfileReader.read(profile).gate();
        return gate.conclude(StoredComparison.of(base, next, gate.terms(null), rules), terminal);
    }
}
