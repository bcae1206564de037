package dev.tensormark.cli;

import dev.tensormark.build.GitBuilds;
import dev.tensormark.fork.Scratch;
import dev.tensormark.lockstep.AbRequest;
import dev.tensormark.lockstep.Lockstep;
import dev.tensormark.lockstep.Pace;
import dev.tensormark.plan.Quantities;
import dev.tensormark.report.VerdictReport;
import dev.tensormark.result.RunFolder;
import dev.tensormark.result.Verdicts;
import dev.tensormark.workload.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "ab",
        description =
                "Compare two jars, two commits or two values of a parameter in lockstep. Works for any JMH suite.",
        sortOptions = false)
final class AbCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    SideOptions sides;

    @Mixin
    SelectionOptions cases;

    @Option(
            names = "--profile",
            paramLabel = "NAME|FILE",
            description = "Take the cases and thresholds from a profile.")
    @Nullable
    String profile;

    @Option(names = "--max-time", paramLabel = "TIME", description = "For each case; 30s by default.")
    String maxTime = "30s";

    @Option(
            names = "--warmup",
            paramLabel = "TIME",
            description = "For each fork. By default, until its compiler rests.")
    @Nullable
    String warmUp;

    @Mixin
    GateOptions gate;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Also save the verdicts there as JSON, Markdown and JUnit XML.")
    @Nullable
    Path out;

    AbCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        sides.check();
        Pace pace = new Pace(
                Quantities.duration("--max-time", maxTime),
                warmUp == null ? null : Quantities.duration("--warmup", warmUp));
        AbRequest request = new AbRequest(cases.selection(), profile, sides.vary, gate.checkedThreshold(), pace);
        if (out != null) {
            if (Files.exists(out.resolve(Verdicts.FILE_NAME)) || new RunFolder(out).holdsResults()) {
                throw new BadInputException(out + " already holds results. Give --out another folder.");
            }
            Files.createDirectories(out);
        }
        Optional<Verdicts> verdicts;
        try (WholeJvm jvm = new WholeJvm()) {
            verdicts = measure(request, jvm);
            if (verdicts.isEmpty()) {
                terminal.progress("Interrupted. There is no verdict.");
                return ExitStatus.INTERRUPTED;
            }
        }
        if (out != null) {
            new VerdictReport(verdicts.get(), gate.strict).writeInto(out);
        }
        terminal.progress("");
        return gate.conclude(verdicts.get(), terminal);
    }

    private Optional<Verdicts> measure(AbRequest request, WholeJvm jvm) throws IOException {
        try (Scratch scratch = new Scratch();
                GitBuilds builds = sides.builds(scratch, terminal);
                Lockstep lockstep = new Lockstep(request, scratch, jvm, terminal::progress)) {
            try {
                return lockstep.compare(sides.base(builds), sides.next(builds));
            } finally {
                // Tidying up needs git, which must not be killed with the rest.
                jvm.spareChildren();
            }
        } catch (BadInputException e) {
            if (jvm.isRequested()) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
