package dev.tensormark.suite;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.cli.ExitStatus;
import dev.tensormark.cli.SelectionOptions;
import dev.tensormark.cli.Subcommand;
import dev.tensormark.cli.WholeJvm;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.gate.Policy;
import dev.tensormark.gate.SuiteReason;
import dev.tensormark.plan.Selection;
import dev.tensormark.report.RunBrief;
import dev.tensormark.report.RunBudgets;
import dev.tensormark.report.RunDocument;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.report.layout.Format;
import dev.tensormark.report.layout.TextLayout;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.Outcome;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunFolder;
import dev.tensormark.result.RunRecord;
import dev.tensormark.result.Strictness;
import dev.tensormark.suite.run.Destination;
import dev.tensormark.suite.run.ResumeCheck;
import dev.tensormark.suite.run.RunLoop;
import dev.tensormark.suite.run.RunOrder;
import dev.tensormark.suite.run.RunPlan;
import dev.tensormark.suite.run.Schedule;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description = "Measure benchmarks, print the answers, and save the results with a page of charts.")
final class RunCommand extends Subcommand implements Callable<Integer> {

    private static final int USUAL_WIDTH = 120;

    @Mixin
    SelectionOptions cases;

    @Option(
            names = "--profile",
            paramLabel = "NAME|FILE",
            description =
                    "Which cases to measure, and for how long: smoke, quick (the default), quick-baseline, full, gpu, or a JSON file.")
    @Nullable
    String profile;

    @Option(
            names = "--compare",
            paramLabel = "NAME",
            split = ",",
            description =
                    "Time the cases that differ only in this parameter in alternation, and give their ratio. method compares a class's methods, and none nothing.")
    List<String> compare = new ArrayList<>();

    @Option(
            names = "--time",
            paramLabel = "TIME",
            description =
                    "How long to time each case, over all its forks, such as 20s. By default the profile decides; quick times a model until p99 has enough calls, for up to a minute.")
    @Nullable
    Duration time;

    @Mixin
    AccuracyOptions accuracy;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description =
                    "The folder for the results, which must hold no run. By default results/latest, whose earlier run is moved aside.")
    @Nullable
    Path out;

    @Option(names = "--tables", description = "Print every table, and not only the answers.")
    boolean tables;

    @Option(names = "--dry-run", description = "List the cases and estimate the time; measure nothing.")
    boolean dryRun;

    @Option(
            names = "--resume",
            description = "Finish the interrupted run in the folder, or start one if there is none.")
    boolean resume;

    @Option(
            names = "--require",
            paramLabel = "NAME",
            split = ",",
            description =
                    "Fail if a case on this engine, device or library is unavailable, or if there is no such case.")
    List<String> required = new ArrayList<>();

    @Option(
            names = "--allow-undecided",
            description =
                    "Exit with 0 even if a case that was asked for is unavailable, or an overhead or an output was not checked.")
    boolean allowUndecided;

    @Override
    public Integer call() throws IOException {
        Destination destination = Destination.of(out);
        RunFolder folder = destination.folder();
        boolean resuming = resume && destination.holdsRun();
        RunRecord plan = resuming ? ResumeCheck.accept(folder, namesCases() ? request() : null) : RunPlan.of(request());
        if (dryRun) {
            terminal.result(Document.of(planTable(plan)));
            List<SuiteReason> unmet = RunOutcomes.unmet(plan);
            unmet.forEach(reason -> terminal.error(reason.text()));
            return unmet.isEmpty() ? ExitStatus.OK : ExitStatus.FAILED;
        }
        if (plan.finished() != null) {
            terminal.progress("The run in " + folder.path() + " finished at " + plan.finished()
                    + ". Nothing was measured now; these are its stored results.");
            return conclude(plan, folder);
        }
        if (resume && !resuming) {
            terminal.progress("There is no run to resume in " + folder.path() + ", so a new one starts.");
        }
        RunOutcomes.unmet(plan).forEach(unmet -> terminal.warning("This run will fail. " + unmet.text()));
        new Policy(0, plan.gate())
                .idleRules(plan.cases().stream().map(CaseRecord::id).toList())
                .forEach(idle -> terminal.warning(idle.text()));
        try (WholeJvm jvm = new WholeJvm()) {
            RunRecord run = resuming
                    ? RunLoop.resume(plan, folder, jvm, terminal::progress)
                    : RunLoop.start(plan, destination, jvm, terminal::progress);
            return conclude(run, folder);
        }
    }

    private int conclude(RunRecord run, RunFolder folder) throws IOException {
        Results results = Results.read(folder.path());
        RunDocument report = new RunDocument(List.of(results));
        report.writeInto(folder, terminal::warning);
        if (run.finished() == null) {
            terminal.progress("Interrupted. The finished forks are saved; go on with: run --resume"
                    + (out == null ? "" : " --out \"" + out + "\""));
            return ExitStatus.INTERRUPTED;
        }

        terminal.progress("");
        terminal.result(
                tables
                        ? terminal.render(Format.TEXT, report)
                        : TextLayout.document(
                                new RunBrief(results).summary(),
                                terminal.width().orElse(USUAL_WIDTH)));
        terminal.progress("All tables and charts are in " + folder.htmlReport() + ".");
        RunOutcomes outcomes = RunOutcomes.of(
                run, results, profile != null && cases.selection().isEverything());
        int status = ExitStatus.of(outcomes.all(), allowUndecided ? Strictness.ALLOW_UNDECIDED : Strictness.STRICT);
        Consumer<String> undecided =
                status == ExitStatus.OK ? terminal::warning : sentence -> terminal.progress("Undecided: " + sentence);
        RunBudgets.unchecked(results).forEach(undecided);
        for (SuiteReason reason : outcomes.reasons()) {
            if (reason.outcome() == Outcome.Decided.FAILED) {
                terminal.error(reason.text());
            } else {
                undecided.accept(reason.text());
            }
        }
        List<String> broken = RunBudgets.broken(results);
        broken.forEach(terminal::error);
        if (!broken.isEmpty()) {
            terminal.progress(
                    "The run failed its budgets. Bring each case within its budget, or change that budget in the profile or the options.");
        } else if (status == ExitStatus.UNDECIDED) {
            terminal.progress(
                    "Not all that was asked for could be checked, so this is no pass. Settle what is undecided above.");
        } else if (!outcomes.budgets().isEmpty()
                && outcomes.all().stream().allMatch(Outcome.Decided.CLEARED::equals)
                && !run.hasABuiltInProfile()) {
            terminal.progress("Passed: every budget holds.");
        }
        return status;
    }

    private RunOrder request() {
        Selection given = cases.selection();
        return new RunOrder(
                requireNonNullElse(profile, "quick"),
                new Selection(given.patterns(), accuracy.addedTo(given.params()), given.shard(), given.excludes()),
                required,
                compare,
                cases.steady(),
                time,
                accuracy.limit());
    }

    private boolean namesCases() {
        return profile != null
                || !cases.selection().isEverything()
                || !required.isEmpty()
                || !compare.isEmpty()
                || !cases.steady()
                || time != null
                || accuracy.score != null
                || !accuracy.limit().equals(AccuracyLimit.NONE);
    }

    private static Table planTable(RunRecord plan) {
        return new TableBuilder<>(
                        "Profile " + plan.profile() + ": " + new Schedule().describe(plan.cases()), plan.cases())
                .text("Benchmark", row -> row.id().shortName())
                .text("Parameters", row -> StringUtils.join(row.params().entrySet(), ' '))
                .text("Forks", row -> row.settings().forks())
                .text(
                        "Compared in",
                        row -> row.rival() == null ? "" : "group " + row.rival().group())
                .text("Status", row -> row.status() + (row.reason() == null ? "" : ": " + row.reason()))
                .build();
    }
}
