package dev.tensormark.suite;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tensormark.cli.ExitStatus;
import dev.tensormark.cli.Subcommand;
import dev.tensormark.cli.WholeJvm;
import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Scratch;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.Values;
import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.common.facts.OutputFacts;
import dev.tensormark.gate.OutputReason;
import dev.tensormark.gate.Reason;
import dev.tensormark.gate.SuiteReason;
import dev.tensormark.gate.Terms;
import dev.tensormark.gate.ab.AbComparison;
import dev.tensormark.gate.ab.AbRequest;
import dev.tensormark.measure.turns.TimeLimits;
import dev.tensormark.model.check.InferenceCase;
import dev.tensormark.plan.Planner;
import dev.tensormark.plan.Profile;
import dev.tensormark.plan.Selection;
import dev.tensormark.project.Modules;
import dev.tensormark.project.Side;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
import dev.tensormark.serve.graph.MetricGan;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.rewrite.Optimized;
import dev.tensormark.stats.Digits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "optimize",
        description = "Write a faster form of an ONNX model, and measure what that gains and costs.")
final class ModelOptimizeCommand extends Subcommand implements Callable<Integer> {
    private static final double LEAST_GAIN = 0.05;

    @Parameters(index = "0", paramLabel = "IN", description = "The model.")
    String in = "";

    @Parameters(index = "1", paramLabel = "OUT", description = "The ONNX file to write.")
    Path out = Path.of("");

    @Option(
            names = "--precision",
            paramLabel = "f32|int8",
            description = "With int8, also quantize LSTM, MatMul and Gemm weights.")
    String precision = "f32";

    @Option(
            names = "--keep-float",
            paramLabel = "REGEX",
            description = "Leave the nodes whose names match in float. model profile lists the names.")
    @Nullable
    Pattern keepFloat;

    @Option(
            names = "--keep-input",
            paramLabel = "NAME",
            description = "Keep this input, though it looks like a weight.")
    List<String> keepInputs = new ArrayList<>();

    @Mixin
    AccuracyOptions accuracy;

    @Option(
            names = "--allow-generated-input",
            description = "Write an int8 file though an input had no real samples to check it on.")
    boolean allowGeneratedInput;

    @Option(names = "--no-timing", description = "Check and write it, and do not measure its speed.")
    boolean noTiming;

    @Option(
            names = "-p",
            paramLabel = "NAME=VALUE",
            description = "As for run: the inputs, batch, threads or engine to measure with.")
    List<String> params = new ArrayList<>();

    @Option(
            names = "--max-time",
            paramLabel = "TIME",
            description = "For measuring the speed. By default it follows the model, up to 5m.")
    @Nullable
    Duration maxTime;

    @Override
    public Integer call() throws IOException {
        boolean int8 = isInt8();
        ModelFile original =
                ModelFile.orBuiltIn(InferenceCase.parse(Map.of("model", in)).modelFile());
        checkDestination(original);
        if (keepFloat != null && !int8) {
            throw new BadInputException("--keep-float goes with --precision int8.");
        }
        List<String> sized = ModelCases.withSizes(in, params, terminal);
        Map<String, String> measured = onlyCase(accuracy.addedTo(sized));
        accuracy.checkPaired(AccuracyOptions.isScored(measured));
        AccuracyLimit tolerance = accuracy.limit();
        RewrittenModel candidate =
                RewrittenModel.of(original, new Optimized.Choices(int8, false, keepFloat, keepInputs), measured);
        boolean allBits = int8
                && candidate.objections(tolerance).stream()
                        .anyMatch(output -> output.ruling().differs());
        if (allBits) {
            candidate = RewrittenModel.of(original, new Optimized.Choices(true, true, keepFloat, keepInputs), measured);
        }
        if (Files.isRegularFile(out) && Files.size(out) > 0 && !candidate.canReplace(out, original)) {
            throw new BadInputException(
                    out
                            + " exists, and would be lost: it has no mark of being made from this model. Give another name, or delete it first.");
        }
        String setting = setting(measured, InferenceFacts.of(candidate.facts()));
        List<Table> errors = List.of(errors(candidate.facts()));
        List<OutputReason> objections = candidate.objections(tolerance);
        if (!objections.isEmpty()) {
            terminal.result(Document.of(List.of(setting), errors));
            return refuse(objections);
        }
        // The built-in model's weights mean nothing, and nobody deploys it.
        if (int8
                && !allowGeneratedInput
                && !in.equalsIgnoreCase(MetricGan.NAME)
                && AccuracyFacts.isFromGeneratedInput(candidate.facts())) {
            terminal.result(Document.of(List.of(setting), errors));
            SuiteReason onNoise = new SuiteReason.CheckedOnGeneratedInput(
                    String.valueOf(InferenceFacts.of(candidate.facts()).inputs()));
            terminal.progress("Undecided: " + onNoise.text() + " Nothing was written.");
            return ExitStatus.of(List.of(onNoise.outcome()), Strictness.STRICT);
        }
        AtomicFiles.write(out, candidate.content());
        List<String> changes = new ArrayList<>(changes(original, candidate.optimized(), candidate.content().length));
        if (allBits) {
            changes.add(
                    "With 7-bit weights it was over the limit, so they use all 8 bits, which is slower on some processors.");
        }
        terminal.result(Document.of(changes, List.of()));
        if (noTiming) {
            terminal.result(Document.of(List.of(), errors));
            return ExitStatus.OK;
        }

        // A bare name could be read as the built-in model's.
        String written = ModelFile.isBuiltIn(out) ? out.toAbsolutePath().toString() : out.toString();
        Optional<Verdicts> verdicts = speed(new AbRequest(
                new Selection(List.of(ModelCases.BENCHMARK), sized, null),
                Profile.NONE,
                List.of(),
                new AbRequest.Vary("model", in, written, List.of()),
                Terms.of(LEAST_GAIN, Set.of()),
                new TimeLimits(maxTime, null),
                null,
                false,
                false,
                false,
                false));
        if (verdicts.isEmpty()) {
            terminal.progress("Interrupted. The model is written, but its speed was not measured.");
            return ExitStatus.INTERRUPTED;
        }
        verdicts.get().warnings().forEach(terminal::warning);
        terminal.progress("");
        terminal.result(Document.of(List.of(gain(verdicts.get().cases().get(0)), setting), errors));
        return ExitStatus.OK;
    }

    private int refuse(List<OutputReason> objections) {
        int status =
                ExitStatus.of(objections.stream().map(OutputReason::outcome).toList(), Strictness.STRICT);
        String found = objections.stream().map(Reason::text).collect(joining(" "));
        if (status != ExitStatus.FAILED) {
            terminal.progress("Undecided: " + found + " Nothing was written.");
        } else if (objections.stream()
                .anyMatch(output -> output.ruling().output().compared() == OutputFacts.Kind.NAN)) {
            terminal.error(
                    found + " If the original's does too, give real samples with -p inputs. Nothing was written.");
        } else {
            terminal.error(
                    found
                            + " Leave nodes in float with --keep-float, ease --tolerance, or judge by a --score. Nothing was written.");
        }
        return status;
    }

    private boolean isInt8() {
        if (!List.of("f32", "int8").contains(Values.fold(precision))) {
            throw new BadInputException(Values.unknown("precision", precision, List.of("f32", "int8")));
        }
        return Values.fold(precision).equals("int8");
    }

    private void checkDestination(ModelFile original) throws IOException {
        if (ModelFile.isIr(out)) {
            throw new BadInputException("The result is an ONNX file, so its name cannot end in .xml. Give another.");
        }
        if (Files.isDirectory(out)) {
            throw new BadInputException(out + " is a folder. Give a file's name.");
        }
        if (Files.notExists(out) || Files.isRegularFile(out)) {
            AtomicFiles.checkWritable(requireNonNull(out.toAbsolutePath().getParent()));
        }
        if (Files.exists(out) && Files.isSameFile(out, original.file())) {
            throw new BadInputException(out + " is the model itself, and would be lost. Give another name.");
        }
    }

    private Map<String, String> onlyCase(List<String> sized) {
        List<Planner.Placed> cases = ModelCases.of(List.of(in), sized);
        Map<String, String> first = cases.get(0).id().params();
        if (cases.size() > 1 || "int8".equals(first.get("precision")) || !Values.AUTO.equals(first.get("reference"))) {
            throw new BadInputException(
                    "model optimize measures one case against IN. Give -p one value for each name and no reference, and ask for int8 with --precision.");
        }
        UnavailableException.throwIfAny(cases.get(0).unavailable());
        return first;
    }

    private List<String> changes(ModelFile original, Optimized optimized, int bytes) {
        List<String> changes = new ArrayList<>();
        int unlisted = optimized.unlisted().size();
        if (unlisted > 0) {
            changes.add(unlisted
                    + (unlisted == 1
                            ? " weight is no longer listed as an input ("
                            : " weights are no longer listed as inputs (")
                    + Optimized.list(optimized.unlisted()) + ")");
        }
        if (optimized.quantizedNodes() > 0) {
            changes.add(optimized.quantizedNodes() + (optimized.quantizedNodes() == 1 ? " node is" : " nodes are")
                    + " quantized to int8");
        }
        String wrote = String.format(
                Locale.ROOT,
                "Wrote %s (%,d KiB, from %,d): %s.",
                out,
                bytes >> 10,
                original.bytes() >> 10,
                changes.isEmpty()
                        ? "there was nothing to change that bears on its speed"
                        : String.join(", and ", changes));
        return Stream.concat(Stream.of(wrote), optimized.leftInFloat().stream()).toList();
    }

    private Optional<Verdicts> speed(AbRequest request) throws IOException {
        try (WholeJvm jvm = new WholeJvm();
                Scratch scratch = new Scratch();
                AbComparison lockstep = new AbComparison(request, scratch, jvm, terminal::progress)) {
            return lockstep.compare(Modules.of(Side.ofThisJar()), Modules.of(Side.ofThisJar()), soFar -> {});
        }
    }

    private static String gain(CaseVerdict verdict) {
        CaseVerdict.Estimate found = verdict.estimate();
        if (found.ratio() == null || found.low() == null || found.high() == null) {
            return "Its speed could not be compared. " + String.join(" ", verdict.notes());
        }
        return switch (verdict.verdict()) {
                    case IMPROVED -> "";
                    case REGRESSED -> "Nothing was gained: it is slower, so keep the original. ";
                    case UNCHANGED ->
                        found.low() < 1 / (1 + LEAST_GAIN)
                                ? "Nothing was gained that could be told from noise. "
                                : "Nothing was gained. ";
                    default -> "Nothing was gained that could be told from noise. ";
                }
                + String.format(
                        Locale.ROOT,
                        "It is %.2f times as fast (%.2f to %.2f, from %s): %s against %s %s.",
                        1 / found.ratio(),
                        1 / found.high(),
                        1 / found.low(),
                        found.basis(),
                        Digits.plain(requireNonNull(found.newScore()), 3),
                        Digits.plain(requireNonNull(found.baseScore()), 3),
                        found.unit());
    }

    private static String setting(Map<String, String> params, InferenceFacts facts) {
        return "Measured with "
                + Stream.of("engine", "device", "batch", "shape")
                        .map(name -> name + "=" + params.get(name))
                        .collect(joining(" "))
                + (facts.threads() == null ? "" : " threads=" + facts.threads()) + ".";
    }

    private Table errors(Map<String, Object> stored) {
        TableBuilder<OutputFacts> table = new TableBuilder<>(
                        "Error against " + in + ", on " + AccuracyFacts.basis(stored), OutputFacts.allIn(stored))
                .text("Output", OutputFacts::name)
                .rightAligned("Largest error", OutputFacts::error)
                .rightAligned("Of its scale", OutputFacts::share)
                .rightAligned("SNR dB", OutputFacts::snr)
                .text("Finding", OutputFacts::remark);
        Optional.ofNullable(InferenceFacts.of(stored).minScore())
                .ifPresent(score -> table.note("Score: " + Digits.plain(score, 5) + "."));

        return table.noteIfAny(
                        output -> allowGeneratedInput
                                && !Objects.equals(output.maxError(), 0.0)
                                && AccuracyFacts.isFromGeneratedInput(stored),
                        "Real data can give another error. Give samples with -p inputs=NAME=each:FILE.npy.")
                .build();
    }
}
