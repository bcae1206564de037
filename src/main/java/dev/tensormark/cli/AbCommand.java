package dev.tensormark.cli;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Quantities;
import dev.tensormark.gate.ab.AbComparison;
import dev.tensormark.gate.ab.AbPlan;
import dev.tensormark.gate.ab.AbRequest;
import dev.tensormark.project.Side;
import dev.tensormark.report.VerdictReport;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.report.layout.TextLayout;
import dev.tensormark.result.RunFolder;
import dev.tensormark.result.Verdicts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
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
    private @Nullable Verdicts reached;
    private @Nullable IOException unsaved;

    @Mixin
    SideOptions sides;

    @Mixin
    MeasuringOptions measuring;

    @Option(names = "--no-budgets", description = "Leave the profile's budgets to run or compare.")
    boolean noBudgets;

    @Option(names = "--dry-run", description = "Build, and list the cases; measure nothing.")
    boolean dryRun;

    @Mixin
    GateOptions gate;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Also save each verdict there as it is reached, as JSON, Markdown, JUnit XML and HTML.")
    @Nullable
    Path out;

    AbCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        sides.check();
        gate.checkedThreshold();
        AbRequest request = measuring.request(
                sides.vary == null ? null : AbRequest.Vary.parse(sides.vary),
                gate.judging,
                !noBudgets,
                measuring.explain);
        if (dryRun) {
            return listCases(request);
        }
        if (out != null) {
            if (Stream.of("json", "md", "html", "xml")
                            .map(form -> "verdicts." + form)
                            .map(out::resolve)
                            .anyMatch(Files::isRegularFile)
                    || new RunFolder(out).holdsResults()) {
                throw new BadInputException(out + " already holds results. Give --out another folder.");
            }
            AtomicFiles.checkWritable(out);
        }
        Optional<Verdicts> verdicts;
        try (WholeJvm jvm = new WholeJvm()) {
            verdicts = withSides(request, jvm, (lockstep, base, next) -> lockstep.compare(base, next, this::keep));
            if (verdicts.isEmpty()) {
                terminal.progress(
                        reached == null || out == null || unsaved != null
                                ? "Interrupted. There is no verdict."
                                : "Interrupted. The verdicts so far are in " + out + ".");
                return ExitStatus.INTERRUPTED;
            }
            keep(verdicts.get());
        } catch (IOException | BadInputException e) {
            if (reached != null) {
                gate.conclude(reached, terminal);
            }
            throw e;
        }
        terminal.progress("");
        int status = gate.conclude(verdicts.get(), terminal);
        if (unsaved != null) {
            throw unsaved;
        }
        return status;
    }

    /** A failure to save must not stop the measuring or lose the table, so it is raised last. */
    private void keep(Verdicts verdicts) {
        reached = verdicts;
        try {
            if (out != null) {
                new VerdictReport(verdicts, gate.strictness()).writeInto(out);
            }
            unsaved = null;
        } catch (IOException e) {
            unsaved = e;
        }
    }

    private int listCases(AbRequest request) throws IOException {
        Optional<AbPlan> found;
        try (WholeJvm jvm = new WholeJvm()) {
            found = withSides(request, jvm, (lockstep, base, next) -> Optional.of(lockstep.plan(base, next)));
        }
        if (found.isEmpty()) {
            return ExitStatus.INTERRUPTED;
        }
        AbPlan agenda = found.get();
        agenda.warnings().forEach(terminal::warning);
        int count = agenda.measured().size();
        String title = count + (count == 1 ? " case" : " cases") + " to measure, in at most "
                + Quantities.format(request.longestFor(count))
                + (request.onlyChanged() ? "; " + agenda.leftOut().size() + " left out" : "");
        terminal.result(TextLayout.table(
                new TableBuilder<>(title, List.copyOf(agenda.outlook().entrySet()))
                        .text("Case", one -> agenda.label(one.getKey()))
                        .textIfVaried("Mode", one -> one.getKey().mode())
                        .text("Plan", Map.Entry::getValue)
                        .build()));
        return ExitStatus.OK;
    }

    private interface Work<T> {
        Optional<T> on(AbComparison lockstep, Side base, Side next) throws IOException;
    }

    /** Nothing after an interruption. */
    private <T> Optional<T> withSides(AbRequest request, WholeJvm jvm, Work<T> work) throws IOException {
        return Measuring.with(
                request,
                sides.building,
                jvm,
                terminal,
                (lockstep, builds) -> work.on(lockstep, sides.base(builds), sides.next(builds)));
    }
}
