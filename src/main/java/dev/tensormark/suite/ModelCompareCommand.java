package dev.tensormark.suite;

import dev.tensormark.cli.ExitStatus;
import dev.tensormark.cli.GateOptions;
import dev.tensormark.cli.OutOption;
import dev.tensormark.cli.Subcommand;
import dev.tensormark.cli.WholeJvm;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Scratch;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.Values;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.gate.Coverage;
import dev.tensormark.gate.Evidence;
import dev.tensormark.gate.ExtraMetric;
import dev.tensormark.gate.Judge;
import dev.tensormark.gate.Terms;
import dev.tensormark.gate.ab.AbComparison;
import dev.tensormark.gate.ab.AbRequest;
import dev.tensormark.measure.turns.TimeLimits;
import dev.tensormark.model.check.InferenceCase;
import dev.tensormark.plan.Planner;
import dev.tensormark.plan.Profile;
import dev.tensormark.plan.Selection;
import dev.tensormark.project.CommittedFiles;
import dev.tensormark.project.Modules;
import dev.tensormark.project.Side;
import dev.tensormark.report.VerdictDocument;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Verdicts;
import dev.tensormark.serve.graph.ModelFile;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "compare",
        description = "Judge a new model against an old one: its time, p99, memory, load time and outputs.")
final class ModelCompareCommand extends Subcommand implements Callable<Integer> {
    /** These vary far more than a mean does, so at its threshold the same model would seldom be cleared. */
    private static final Map<ExtraMetric, Double> THRESHOLDS =
            Map.of(ExtraMetric.P99, 0.5, ExtraMetric.MEMORY, 0.1, ExtraMetric.LOAD, 0.5);

    private static final Duration LONGEST = Duration.ofMinutes(20);

    @Parameters(index = "0", paramLabel = "OLD", description = "A model's file, or REF:PATH for one in git.")
    String old = "";

    @Parameters(index = "1", paramLabel = "NEW", description = "The same for the model under test.")
    String next = "";

    @Option(
            names = "-p",
            paramLabel = "NAME=VALUE",
            description = "As for run: the inputs, batch, threads or engine to measure with.")
    List<String> params = new ArrayList<>();

    @Mixin
    AccuracyOptions accuracy;

    @Option(names = "--no-timing", description = "Judge the outputs alone, in seconds.")
    boolean noTiming;

    @Option(
            names = "--max-time",
            paramLabel = "TIME",
            description = "For each case. By default it follows the model, up to 20m.")
    @Nullable
    Duration maxTime;

    @Mixin
    GateOptions gate;

    @Mixin
    OutOption out = new OutOption(VerdictDocument.FILES);

    @Override
    public Integer call() throws IOException {
        gate.check();
        out.check(folder -> false);
        Optional<Verdicts> verdicts;
        try (WholeJvm jvm = new WholeJvm();
                Scratch scratch = new Scratch()) {
            CommittedFiles committed = new CommittedFiles(scratch);
            String oldFile = committed.locate(old);
            verdicts = compare(
                    oldFile,
                    committed.locate(next),
                    terms(gate.terms(oldFile.equals(old) ? null : StringUtils.substringBefore(old, ':'))),
                    scratch,
                    jvm);
        }
        if (verdicts.isEmpty()) {
            terminal.progress("Interrupted. There is no verdict.");
            return ExitStatus.INTERRUPTED;
        }
        int status = gate.conclude(verdicts.get(), terminal);
        out.save(gate.document(verdicts.get()));
        return status;
    }

    private static Terms terms(Terms given) {
        Stream<GateRule> usual = THRESHOLDS.entrySet().stream()
                .filter(metric -> given.metrics().isEmpty() || given.metrics().contains(metric.getKey()))
                .map(metric -> new GateRule(
                        ":" + metric.getKey() + "$",
                        Map.of(),
                        Math.max(metric.getValue(), given.threshold()),
                        Map.of()));
        return new Terms(
                given.threshold(),
                Stream.concat(usual, given.rules().stream()).toList(),
                given.metrics().isEmpty() ? THRESHOLDS.keySet() : given.metrics(),
                given.accepted(),
                given.warnings());
    }

    private Optional<Verdicts> compare(String oldFile, String newFile, Terms terms, Scratch scratch, WholeJvm jvm)
            throws IOException {
        AccuracyLimit limit = accuracy.limit();
        ModelFile newModel = read(newFile);
        Optional<OutputChange> settled = OutputChange.byTheFiles(read(oldFile), newModel);
        if (settled.isPresent()) {
            return Optional.of(ofTheOutputs(settled.get(), terms));
        }
        List<String> sized = ModelCases.withSizes(newFile, params, terminal);
        List<Planner.Placed> cases = ModelCases.of(List.of(newFile), accuracy.addedTo(sized));
        Map<String, String> first = cases.get(0).id().params();
        if (cases.size() > 1 || !Values.AUTO.equals(first.get("reference"))) {
            throw new BadInputException(
                    "model compare measures one case. Give -p one value for each name, and no reference.");
        }
        UnavailableException.throwIfAny(cases.get(0).unavailable());
        accuracy.checkPaired(AccuracyOptions.isScored(first));
        terminal.progress("Comparing the outputs");
        OutputChange outputs = OutputChange.byRunning(oldFile, newModel, first, limit, !noTiming);
        if (noTiming) {
            return Optional.of(ofTheOutputs(outputs, terms));
        }
        Duration forTails = TimeLimits.limitForRareCosts(2 * outputs.callSeconds());
        AbRequest request = new AbRequest(
                new Selection(List.of(ModelCases.BENCHMARK), sized, null),
                Profile.NONE,
                List.of(),
                new AbRequest.Vary("model", oldFile, newFile, List.of(old, next)),
                terms,
                new TimeLimits(
                        maxTime != null || forTails.toSeconds() < 30
                                ? maxTime
                                : ObjectUtils.median(Duration.ofMinutes(5), forTails, LONGEST),
                        null),
                null,
                false,
                false,
                false,
                false);
        try (AbComparison comparison = new AbComparison(request, scratch, jvm, terminal::progress)) {
            outputs.findings().forEach(finding -> comparison.include(Evidence.of(finding)));
            return comparison.compare(Modules.of(Side.ofThisJar()), Modules.of(Side.ofThisJar()), soFar -> {});
        }
    }

    private Verdicts ofTheOutputs(OutputChange outputs, Terms terms) {
        return terms.judge(List.of())
                .conclude(
                        new Coverage("ab", old, next, List.of(), List.of()),
                        outputs.findings().stream()
                                .map(finding -> new Judge.Case(Evidence.of(finding), false, null))
                                .toList(),
                        List.of(),
                        false);
    }

    private static ModelFile read(String file) {
        return ModelFile.orBuiltIn(InferenceCase.parse(Map.of("model", file)).modelFile());
    }
}
