package dev.tensormark.cli;

import dev.tensormark.common.BadInputException;
import dev.tensormark.gate.ab.AbComparison;
import dev.tensormark.gate.ab.AbPlan;
import dev.tensormark.gate.ab.AbRequest;
import dev.tensormark.gate.ab.Recording;
import dev.tensormark.gate.ab.Recordings;
import dev.tensormark.project.Modules;
import dev.tensormark.report.PlanDocument;
import dev.tensormark.report.VerdictDocument;
import dev.tensormark.result.RunFolder;
import dev.tensormark.result.Verdicts;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "ab",
        description =
                "Measure two commits, two jars or two values of a parameter in alternation, and fail if the new side is slower. Works for any JMH suite.")
public final class AbCommand extends Subcommand implements Callable<Integer> {
    private @Nullable Verdicts reached;
    private @Nullable IOException unsaved;

    @Mixin
    SideOptions sides;

    @Mixin
    MeasuringOptions measuring;

    @Option(
            names = "--no-budgets",
            description = "Do not count the profile's budgets as unchecked. Only run and compare can check them.")
    boolean noBudgets;

    @Option(names = "--dry-run", description = "Build, and list the cases that would be timed, why, and for how long.")
    boolean dryRun;

    @Mixin
    GateOptions gate;

    @Mixin
    OutOption out = new OutOption(VerdictDocument.FILES);

    @Override
    public Integer call() throws IOException {
        sides.check();
        gate.check();
        GateRules rules = GateRules.of(measuring.profile, sides.baseRef, gate.terms(sides.baseRef), proposal);
        AbRequest request = measuring.request(
                sides.vary == null ? null : AbRequest.Vary.parse(sides.vary), rules, !noBudgets, measuring.explain);
        if (dryRun) {
            return listCases(request);
        }
        out.check(folder -> new RunFolder(folder).holdsResults());
        Optional<Verdicts> verdicts;
        try (WholeJvm jvm = new WholeJvm()) {
            verdicts = withSides(request, jvm, (lockstep, base, next) -> {
                lockstep.recordWith(this::keep);
                return lockstep.compare(base, next, this::keep);
            });
            if (verdicts.isEmpty()) {
                terminal.progress(
                        reached == null || out.folder == null || unsaved != null
                                ? "Interrupted. There is no verdict."
                                : "Interrupted. The verdicts so far are in " + out.folder + ".");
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
            out.save(gate.document(verdicts));
            unsaved = null;
        } catch (IOException e) {
            unsaved = e;
        }
    }

    /** The verdicts are complete without their recordings, so a failure to save one is only a warning. */
    private void keep(Recording recording) {
        try {
            if (out.folder != null) {
                Recordings.save(recording, out.folder);
            }
        } catch (IOException e) {
            terminal.warning("A recording was not saved: " + e.getMessage());
        }
    }

    private int listCases(AbRequest request) throws IOException {
        Optional<AbPlan> found;
        try (WholeJvm jvm = new WholeJvm()) {
            found = withSides(
                    request,
                    jvm,
                    (lockstep, base, next) ->
                            Optional.of(lockstep.plan(base, next)).filter(plan -> !jvm.isRequested()));
        }
        if (found.isEmpty()) {
            return ExitStatus.INTERRUPTED;
        }
        AbPlan agenda = found.get();
        request.terms().warnings().forEach(terminal::warning);
        agenda.warnings().forEach(terminal::warning);

        terminal.result(new PlanDocument(agenda.outlook(), agenda.coverage(), agenda::label, request::longestFor));
        return ExitStatus.OK;
    }

    private interface Work<T> {
        Optional<T> on(AbComparison lockstep, Modules base, Modules next) throws IOException;
    }

    /** Returns an empty result after an interruption. */
    private <T> Optional<T> withSides(AbRequest request, WholeJvm jvm, Work<T> work) throws IOException {
        return Measuring.with(request, sides.building, jvm, terminal, (lockstep, builds) -> {
            List<Modules> both = sides.both(builds);
            return work.on(lockstep, both.get(0), both.get(1));
        });
    }
}
