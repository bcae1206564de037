package dev.tensormark.cli.suite;

import dev.tensormark.capacity.Capacity;
import dev.tensormark.capacity.CapacityReport;
import dev.tensormark.capacity.CapacityRequest;
import dev.tensormark.capacity.GuardProfile;
import dev.tensormark.cli.ExitStatus;
import dev.tensormark.cli.Terminal;
import dev.tensormark.cli.WholeJvm;
import dev.tensormark.plan.Quantities;
import dev.tensormark.result.AtomicFiles;
import dev.tensormark.result.CapacityAnswer;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "capacity",
        description = "Find the most cameras that this machine can serve, and the setting that gets there.",
        sortOptions = false)
final class CapacityCommand implements Callable<Integer> {
    private static final Duration LONGEST_PERIOD = Duration.ofHours(1);

    private final Terminal terminal;

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            required = true,
            description = "How long the last camera may wait for its result, such as 100ms.")
    String budget = "";

    @Option(names = "--period", paramLabel = "TIME", description = "Between two windows of a camera; 1s by default.")
    String period = "1s";

    @Option(
            names = "-p",
            paramLabel = "NAME=V1,V2",
            description =
                    "The model, shape and inputs; or the only engine, device, precision, batch, threads or streams to try.")
    List<String> params = new ArrayList<>();

    @Option(
            names = "--tolerance",
            paramLabel = "PERCENT",
            description = "How far reduced precision may move an output, against its largest value; 1%% by default.")
    String tolerance = "1%";

    @Option(names = "--periods", paramLabel = "N", description = "The length of the paced run; 60 by default.")
    String periods = "60";

    @Option(names = "--cameras", paramLabel = "N", description = "Only check whether so many fit.")
    @Nullable
    String cameras;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
    String format = "text";

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "For the guarding profile and JMH's log; results/capacity by default.")
    Path out = Path.of("results", "capacity");

    CapacityCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Format chosen = Values.choice("format", format, Format.class);
        CapacityRequest request = new CapacityRequest(
                Quantities.duration("--budget", budget),
                Quantities.duration("--period", period),
                params,
                Quantities.threshold("--tolerance", tolerance),
                Values.wholeNumber("--periods", periods, 4, 100_000),
                cameras == null ? null : Values.wholeNumber("--cameras", cameras, 1, 10_000_000));
        if (request.period().compareTo(LONGEST_PERIOD) > 0) {
            throw new BadInputException("--period can be at most 1h.");
        }
        if (request.budget().compareTo(request.period()) > 0) {
            terminal.warning(
                    "The budget is longer than the period. Windows would pile up, so the period is the deadline.");
        }
        Optional<CapacityAnswer> answer;
        try (WholeJvm jvm = new WholeJvm()) {
            answer = Capacity.find(request, out, jvm, terminal::progress);
        }
        if (answer.isEmpty()) {
            terminal.progress("Interrupted. There is no answer.");
            return ExitStatus.INTERRUPTED;
        }
        CapacityReport report = new CapacityReport(answer.get());
        Path profile = answer.get().cameras() == 0 ? null : out.resolve("profile.json");
        if (profile != null) {
            AtomicFiles.write(profile, GuardProfile.of(answer.get()));
        } else if (Files.exists(out.resolve("profile.json"))) {
            terminal.warning(out.resolve("profile.json") + " is from an earlier answer, and was left as it is.");
        }
        terminal.progress("");
        terminal.result(chosen == Format.JSON ? report.toJson(profile) : report.toText(profile));
        return profile == null ? ExitStatus.FAILED : ExitStatus.OK;
    }

    private enum Format {
        TEXT,
        JSON;

        @Override
        public String toString() {
            return Values.fold(name());
        }
    }
}
