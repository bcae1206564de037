package dev.tensormark.workload.inference;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.ShellWords;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.common.facts.AnswerContrast;
import dev.tensormark.common.facts.Availability;
import dev.tensormark.common.facts.Availability.Candidate;
import dev.tensormark.common.facts.Dependencies;
import dev.tensormark.common.facts.EngineRecipe;
import dev.tensormark.common.facts.ForkNeeds;
import dev.tensormark.common.facts.Preflight;
import dev.tensormark.workload.inference.compare.OutputComparison;
import dev.tensormark.workload.inference.compare.Scorer;
import dev.tensormark.workload.inference.engine.Engine;
import dev.tensormark.workload.inference.engine.EngineDevice;
import dev.tensormark.workload.inference.engine.Obstacles;
import dev.tensormark.workload.inference.input.EngineName;
import dev.tensormark.workload.inference.input.InferenceCase;
import dev.tensormark.workload.inference.input.InputPlan;
import dev.tensormark.workload.inference.input.NamedScore;
import dev.tensormark.workload.inference.input.Precision;
import dev.tensormark.workload.inference.input.StatePairs;
import dev.tensormark.workload.inference.model.MetricGan;
import dev.tensormark.workload.inference.model.ModelFile;
import dev.tensormark.workload.inference.model.Port;
import dev.tensormark.workload.inference.model.Value;
import dev.tensormark.workload.inference.rewrite.Optimized;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** Checks inference cases against the model file and this machine's devices. */
public sealed class InferencePreflight implements Preflight, Availability, Dependencies, ForkNeeds, AnswerContrast
        permits CameraPreflight {
    private final Map<Path, ModelFile> models = new HashMap<>();
    private final Map<String, InputPlan> plansByInputs = new HashMap<>();
    private final Map<Path, Optional<String>> int8Obstacles = new HashMap<>();
    private final Map<List<Object>, Boolean> fixedAtOne = new HashMap<>();
    private final Set<List<Object>> triedInputs = new HashSet<>();
    private final Map<List<Object>, List<EngineDevice>> devices = new HashMap<>();

    /** A batch that nobody chose stays only if the model leaves it free, and such a shape is worked out anew. */
    @Override
    public Map<String, String> fit(Map<String, String> params, Set<String> chosen) {
        InferenceCase parsed = InferenceCase.parse(params);
        InferenceCase loose = parsed.sized(
                chosen.contains("batch") ? parsed.batch() : null, chosen.contains("shape") ? parsed.shape() : null);
        InferenceCase fitted = plan(loose, requireNonNullElse(parsed.batch(), MetricGan.USUAL_BATCH))
                .settings();
        boolean open = loose.batch() == null && !Objects.equals(fitted.batch(), 1);
        return (open && runsOnlyAtOne(loose) ? plan(loose, 1).settings() : fitted).toParams();
    }

    /** Some models declare a free batch, and have a 1 built into their graph. A batch of 2 shows that at the least cost. */
    private boolean runsOnlyAtOne(InferenceCase settings) {
        Path file = settings.modelFile();
        if (file == null
                || ModelFile.isIr(file)
                || !Objects.equals(plan(settings, 1).settings().batch(), 1)) {
            return false;
        }
        return fixedAtOne.computeIfAbsent(
                Arrays.asList(file, settings.shape(), settings.inputs()),
                key -> !runs(settings, 2) && runs(settings, 1));
    }

    private boolean runs(InferenceCase settings, int batch) {
        ModelFile model = modelOrBuiltIn(settings.modelFile()).withoutLinks();
        try (Feed feed = Feed.of(plan(settings, batch), model)) {
            Reference.run(model, model, feed, 1, settings.threadCount(), answer -> {});
            return true;
        } catch (BadInputException | UnavailableException | WorkloadException e) {
            return false;
        }
    }

    @Override
    public Map<String, String> normalize(Map<String, String> params) {
        return plan(InferenceCase.parse(params), MetricGan.USUAL_BATCH)
                .settings()
                .toParams();
    }

    @Override
    public Map<String, String> checkSingle(Map<String, String> params) {
        Map<String, String> normal = normalize(params);
        InferenceCase.parse(normal).checkOneDevice();
        return normal;
    }

    @Override
    public List<Candidate> resolve(Map<String, String> params) {
        InferenceCase parsed = InferenceCase.parse(params);
        tryInputs(parsed);
        List<EngineDevice> known = devices(parsed.engine(), parsed.device());
        return devicesFor(parsed, known).stream()
                .map(parsed::on)
                .map(placed -> new Candidate(placed.toParams(), obstacle(placed, known)))
                .toList();
    }

    @Override
    public Set<String> requirableNames() {
        Set<String> names = new LinkedHashSet<>();
        Stream.of(EngineName.values()).forEach(engine -> names.add(engine.toString()));
        names.addAll(InferenceCase.DEVICE_KINDS);
        return names;
    }

    @Override
    public Map<String, String> libraryVersions() {
        Map<String, String> versions = new TreeMap<>();
        // ONNX Runtime gives the reference answer, whichever engine is timed.
        devices(EngineName.ONNXRUNTIME, InferenceCase.CPU);
        devices.values().stream().flatMap(List::stream).forEach(device -> {
            if (device.version() != null) {
                versions.put(device.engine(), device.version());
            }
        });
        return versions;
    }

    @Override
    public Map<String, String> fileDigests() {
        Map<String, String> digests = new TreeMap<>();
        models.forEach((file, model) -> digests.put(UserPaths.withoutHome(file.toString()), model.sha256()));
        plansByInputs.forEach((inputs, plan) ->
                Optional.ofNullable(plan.sha256().get()).ifPresent(digest -> digests.put(inputs, digest)));
        return digests;
    }

    private static List<String> devicesFor(InferenceCase settings, List<EngineDevice> known) {
        if (!settings.device().equals(InferenceCase.ALL_DEVICES)) {
            return List.of(settings.device());
        }
        List<String> usable = known.stream()
                .filter(EngineDevice::available)
                .map(EngineDevice::device)
                .toList();
        // An engine with no device still gets a row, which says why.
        return usable.isEmpty() ? List.of(InferenceCase.CPU) : usable;
    }

    private List<EngineDevice> devices(EngineName engine, String wanted) {
        return devices.computeIfAbsent(
                List.of(engine, wanted), key -> Engine.of(engine).devices(wanted));
    }

    private InputPlan plan(InferenceCase settings, int usualBatch) {
        Path file = settings.modelFile();
        InputPlan plan = InputPlan.of(
                inputsOf(settings), file == null ? Map.of() : model(file).tableRows(), settings, usualBatch);
        plansByInputs.put(settings.inputs(), plan);
        if (!plan.carried().isEmpty() || settings.referenceFile() != null) {
            ModelFile model = modelOrBuiltIn(file);
            Map<Integer, Integer> carried = StatePairs.resolve(plan.carried(), model.inputs(), model.outputs());
            if (settings.referenceFile() != null) {
                Reference.Matching.of(modelOrBuiltIn(settings.referenceFile()), model, carried);
            }
        }
        return plan;
    }

    private @Nullable String obstacle(InferenceCase settings, List<EngineDevice> known) {
        String obstacle = Obstacles.to(settings, inputsOf(settings), known);
        Path file = settings.modelFile();
        if (obstacle != null || settings.precision() != Precision.INT8 || file == null) {
            return obstacle;
        }
        return int8Obstacles
                .computeIfAbsent(
                        file,
                        key -> Optional.ofNullable(
                                UnavailableException.reasonFrom(() -> Optimized.of(model(file), true))))
                .orElse(null);
    }

    /** Only reading a file shows a value that does not fit, and only a call shows that a state grows or which axes a score has to choose from. */
    private void tryInputs(InferenceCase settings) {
        InputPlan plan = plan(settings, MetricGan.USUAL_BATCH);
        boolean namedScore = NamedScore.parse(settings.score()).isPresent();
        boolean needsACall = !plan.carried().isEmpty() || namedScore;
        if ((!plan.readsFiles() && !needsACall)
                || !triedInputs.add(Arrays.asList(settings.modelFile(), settings.inputs(), settings.score()))) {
            return;
        }
        ModelFile model = modelOrBuiltIn(settings.modelFile());
        try (Feed feed = Feed.of(plan, model)) {
            feed.samples().forEach(samples -> samples.forEach(decoded -> {}));
            if (needsACall) {
                Reference.run(model, model, feed, 1, 1, answer -> {
                    if (namedScore) {
                        scoreAgainstItself(settings.score(), model, plan, feed, answer);
                    }
                });
            }
        } catch (UnavailableException | WorkloadException e) {
            // Each case reports that for its own engine.
        }
    }

    /** @throws BadInputException if the score cannot tell which axis to work along */
    private static void scoreAgainstItself(
            String score, ModelFile model, InputPlan plan, Feed feed, Map<Integer, Value> answer) {
        try (Scorer scorer =
                Scorer.of(score, model, plan.shapes(), feed.carried().values())) {
            new OutputComparison(
                            model, Reference.Matching.of(model, model, Map.of()).lineages(model))
                    .add(feed.first(), answer, answer, Map.of(), scorer);
        }
    }

    private ModelFile modelOrBuiltIn(@Nullable Path file) {
        return ModelFile.isBuiltIn(file) ? ModelFile.orBuiltIn(null) : model(requireNonNull(file));
    }

    private List<Port> inputsOf(InferenceCase settings) {
        Path file = settings.modelFile();
        return file == null ? List.of(MetricGan.INPUT) : model(file).inputs();
    }

    private ModelFile model(Path file) {
        return models.computeIfAbsent(file, ModelFile::read);
    }

    /** The weights are held as read, as compiled and as the reference has them. */
    @Override
    public long guessBytes(Map<String, String> params) {
        Path file = InferenceCase.parse(params).modelFile();
        return USUAL_BYTES + (file == null ? 0 : 4 * model(file).bytes());
    }

    @Override
    public boolean timesItsSetUp() {
        return true;
    }

    @Override
    public Map<String, String> spellOut(Map<String, String> params) {
        InferenceCase parsed = InferenceCase.parse(params);
        Map<String, String> spelt = new TreeMap<>(params);
        if (parsed.precision() == Precision.AUTO && Engine.of(parsed.engine()).picksF32(parsed.device())) {
            spelt.put("precision", Precision.F32.toString());
        }
        return spelt;
    }

    @Override
    public List<String> contrast(Map<String, String> base, Map<String, String> next) {
        return Stream.of("model", "precision").allMatch(name -> Objects.equals(base.get(name), next.get(name)))
                ? List.of()
                : List.of(Contrast.between(base, next));
    }

    /** How a user's own program gets the case's settings. */
    public EngineRecipe recipe(Map<String, String> params) {
        InferenceCase settings = InferenceCase.parse(params);
        String given = requireNonNull(settings.toParams().get("model"));
        boolean int8 = settings.precision() == Precision.INT8;
        String file = int8
                ? FilenameUtils.getBaseName(given) + "-int8.onnx"
                : settings.modelFile() == null
                        ? given + ".onnx"
                        : settings.modelFile().toString();
        EngineRecipe recipe = Engine.of(settings.engine())
                .recipe(
                        file,
                        inputsOf(settings),
                        plan(settings, MetricGan.USUAL_BATCH).shapes(),
                        settings);
        String command = int8
                ? "model optimize " + ShellWords.quote(given) + " " + ShellWords.quote(file) + " --precision int8"
                        + samplesFor(settings)
                : settings.modelFile() == null ? "model export " + file : null;
        return new EngineRecipe(
                recipe.settings(),
                Stream.concat(
                                Stream.ofNullable(command).map("// The file comes from: "::concat),
                                recipe.lines().stream())
                        .toList());
    }

    /** What model optimize needs to check an int8 file as this case was checked. */
    private String samplesFor(InferenceCase settings) {
        return (settings.inputs().equals(Values.AUTO)
                        ? ""
                        : " " + ShellWords.options(Map.of("inputs", settings.inputs())))
                + (settings.modelFile() != null
                                && plan(settings, MetricGan.USUAL_BATCH).isGenerated()
                        ? " --allow-generated-input"
                        : "");
    }
}
