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

@Command(name = "run", description = "Measure a profile's cases, print the tables and save a run folder.")
final class RunCommand extends Subcommand implements Callable<Integer> {

    private static final int USUAL_WIDTH = 100;

    @Mixin
    SelectionOptions cases;

    @Option(
            names = "--profile",
            paramLabel = "NAME|FILE",
            description = "smoke, quick (the default), quick-baseline, full, gpu, or a JSON file.")
    @Nullable
    String profile;

    @Option(
            names = "--compare",
            paramLabel = "NAME",
            split = ",",
            description = "Cases that differ only in this parameter take turns, and get a ratio. Also method, or none.")
    List<String> compare = new ArrayList<>();

    @Option(names = "--time", paramLabel = "TIME", description = "How long to time each case, over all its forks.")
    @Nullable
    Duration time;

    @Mixin
    AccuracyOptions accuracy;

    @Option(names = "--out", paramLabel = "DIR", description = "The run folder; results/latest by default.")
    @Nullable
    Path out;

    @Option(names = "--tables", description = "Print every table, and not only the answers.")
    boolean tables;

    @Option(names = "--dry-run", description = "List the cases and estimate the time; measure nothing.")
    boolean dryRun;

    @Option(names = "--resume", description = "Finish the run in the folder, if there is one.")
    boolean resume;

    @Option(
            names = "--require",
            paramLabel = "NAME",
            split = ",",
            description = "Fail if this engine or device is unavailable.")
    List<String> required = new ArrayList<>();

    @Option(
            names = "--allow-undecided",
            description =
                    "Exit with 0 even if a case that was asked for is unavailable, an overhead is not settled, or an output was not checked.")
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
        terminal.progress(
                "Saved in " + folder.path() + ". Open " + folder.htmlReport() + " for all tables and charts.");
        terminal.progress("");
        terminal.result(
                tables
                        ? terminal.render(Format.TEXT, report)
                        : TextLayout.document(
                                report.brief().summary(), terminal.width().orElse(USUAL_WIDTH)));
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
        RunBudgets.broken(results).forEach(terminal::error);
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
                        "Rivals",
                        row -> row.rival() == null ? "" : "group " + row.rival().group())
                .text("Status", row -> row.status() + (row.reason() == null ? "" : ": " + row.reason()))
                .build();
    }
}
