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
import dev.tensormark.model.check.Contrast;
import dev.tensormark.model.check.InferenceCase;
import dev.tensormark.model.check.Reference;
import dev.tensormark.model.compare.NamedScore;
import dev.tensormark.model.compare.OutputComparison;
import dev.tensormark.model.compare.Scorer;
import dev.tensormark.model.sample.Feed;
import dev.tensormark.model.sample.SamplePlan;
import dev.tensormark.serve.engine.Engine;
import dev.tensormark.serve.engine.EngineDevice;
import dev.tensormark.serve.engine.Obstacles;
import dev.tensormark.serve.graph.MetricGan;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.Value;
import dev.tensormark.serve.input.InputPlan;
import dev.tensormark.serve.input.StatePairs;
import dev.tensormark.serve.rewrite.Optimized;
import dev.tensormark.serve.settings.EngineName;
import dev.tensormark.serve.settings.Precision;
import dev.tensormark.serve.settings.Settings;
import dev.tensormark.serve.settings.Sizes;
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
        permits ServerPreflight {
    private final Map<Path, ModelFile> models = new HashMap<>();
    private final Map<String, SamplePlan> plansByInputs = new HashMap<>();
    private final Map<Path, Optional<String>> int8Obstacles = new HashMap<>();
    private final Map<List<Object>, Boolean> fixedAtOne = new HashMap<>();
    private final Set<List<Object>> triedInputs = new HashSet<>();
    private final Map<List<Object>, List<EngineDevice>> devices = new HashMap<>();

    /** A batch that nobody chose stays only if the model leaves it free, and such a shape is worked out anew. */
    @Override
    public Map<String, String> fit(Map<String, String> params, Set<String> chosen) {
        InferenceCase parsed = InferenceCase.parse(params);
        Sizes sizes = parsed.settings().sizes();
        InferenceCase loose = parsed.with(parsed.settings()
                .sized(
                        chosen.contains("batch") ? sizes.batch() : null,
                        chosen.contains("shape") ? sizes.shape() : null));
        InputPlan fitted = inputPlan(loose, requireNonNullElse(sizes.batch(), MetricGan.USUAL_BATCH));
        boolean open = loose.settings().sizes().batch() == null && fitted.batch() != 1;
        return settled(loose, open && runsOnlyAtOne(loose) ? 1 : fitted.batch());
    }

    /** The parameters with the sizes that will run. */
    private Map<String, String> settled(InferenceCase settings, int usualBatch) {
        return settings.with(plan(settings, usualBatch).inputs().settings()).toParams();
    }

    /** Some models declare a free batch, and have a 1 built into their graph. A batch of 2 shows that at the least cost. */
    private boolean runsOnlyAtOne(InferenceCase settings) {
        Path file = settings.modelFile();
        if (file == null || ModelFile.isIr(file) || inputPlan(settings, 1).batch() != 1) {
            return false;
        }
        return fixedAtOne.computeIfAbsent(
                Arrays.asList(file, settings.settings().sizes()), key -> !runs(settings, 2) && runs(settings, 1));
    }

    private boolean runs(InferenceCase settings, int batch) {
        ModelFile model = modelOrBuiltIn(settings.modelFile()).withoutLinks();
        try (Feed feed = Feed.of(plan(settings, batch), model)) {
            Reference.run(model, model, feed, 1, settings.settings().threadCount(), answer -> {});
            return true;
        } catch (BadInputException | UnavailableException | WorkloadException e) {
            return false;
        }
    }

    @Override
    public Map<String, String> normalize(Map<String, String> params) {
        return settled(InferenceCase.parse(params), MetricGan.USUAL_BATCH);
    }

    @Override
    public Map<String, String> checkSingle(Map<String, String> params) {
        Map<String, String> normal = normalize(params);
        InferenceCase.parse(normal).settings().checkOneDevice();
        return normal;
    }

    @Override
    public List<Candidate> resolve(Map<String, String> params) {
        InferenceCase parsed = InferenceCase.parse(params);
        tryInputs(parsed);
        List<EngineDevice> known =
                devices(parsed.settings().engine(), parsed.settings().device());
        return devicesFor(parsed.settings(), known).stream()
                .map(parsed.settings()::on)
                .map(parsed::with)
                .map(placed -> new Candidate(placed.toParams(), obstacle(placed.settings(), known)))
                .toList();
    }

    @Override
    public Set<String> requirableNames() {
        Set<String> names = new LinkedHashSet<>();
        Stream.of(EngineName.values()).forEach(engine -> names.add(engine.toString()));
        names.addAll(Settings.DEVICE_KINDS);
        return names;
    }

    @Override
    public Map<String, String> libraryVersions() {
        Map<String, String> versions = new TreeMap<>();
        // ONNX Runtime gives the reference answer, whichever engine is timed.
        devices(EngineName.ONNXRUNTIME, Settings.CPU);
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
        plansByInputs.forEach(
                (inputs, plan) -> Optional.ofNullable(plan.sha256()).ifPresent(digest -> digests.put(inputs, digest)));
        return digests;
    }

    private static List<String> devicesFor(Settings settings, List<EngineDevice> known) {
        if (!settings.device().equals(Settings.ALL_DEVICES)) {
            return List.of(settings.device());
        }
        List<String> usable = known.stream()
                .filter(EngineDevice::available)
                .map(EngineDevice::device)
                .toList();
        // An engine with no device still gets a row, which says why.
        return usable.isEmpty() ? List.of(Settings.CPU) : usable;
    }

    private List<EngineDevice> devices(EngineName engine, String wanted) {
        return devices.computeIfAbsent(
                List.of(engine, wanted), key -> Engine.of(engine).devices(wanted));
    }

    private InputPlan inputPlan(InferenceCase settings, int usualBatch) {
        return InputPlan.of(inputsOf(settings.settings()), tableRows(settings), settings.settings(), usualBatch);
    }

    private Map<String, Long> tableRows(InferenceCase settings) {
        Path file = settings.modelFile();
        return file == null ? Map.of() : model(file).tableRows();
    }

    private SamplePlan plan(InferenceCase settings, int usualBatch) {
        Path file = settings.modelFile();
        InputPlan plan = inputPlan(settings, usualBatch);
        SamplePlan samples = new SamplePlan(plan, tableRows(settings));
        plansByInputs.put(plan.settings().sizes().inputs(), samples);
        if (!plan.carried().isEmpty() || settings.referenceFile() != null) {
            ModelFile model = modelOrBuiltIn(file);
            Map<Integer, Integer> carried = StatePairs.resolve(plan.carried(), model.inputs(), model.outputs());
            if (settings.referenceFile() != null) {
                Reference.Matching.of(modelOrBuiltIn(settings.referenceFile()), model, carried);
            }
        }
        return samples;
    }

    private @Nullable String obstacle(Settings settings, List<EngineDevice> known) {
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
        SamplePlan plan = plan(settings, MetricGan.USUAL_BATCH);
        boolean namedScore = NamedScore.parse(settings.score()).isPresent();
        boolean needsACall = !plan.inputs().carried().isEmpty() || namedScore;
        if ((!plan.readsFiles() && !needsACall)
                || !triedInputs.add(Arrays.asList(
                        settings.modelFile(), settings.settings().sizes().inputs(), settings.score()))) {
            return;
        }
        ModelFile model = modelOrBuiltIn(settings.modelFile());
        try (Feed feed = Feed.of(plan, model)) {
            feed.samples().forEach(samples -> samples.forEach(decoded -> {}));
            if (needsACall) {
                Reference.run(model, model, feed, 1, 1, answer -> {
                    if (namedScore) {
                        scoreAgainstItself(settings.score(), model, plan.inputs(), feed, answer);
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

    private List<Port> inputsOf(Settings settings) {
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
        Settings parsed = InferenceCase.parse(params).settings();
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
        InferenceCase parsed = InferenceCase.parse(params);
        SamplePlan plan = plan(parsed, MetricGan.USUAL_BATCH);
        Settings settings = plan.inputs().settings();
        String given = requireNonNull(parsed.toParams().get("model"));
        boolean int8 = settings.precision() == Precision.INT8;
        String file = int8
                ? FilenameUtils.getBaseName(given) + "-int8.onnx"
                : settings.modelFile() == null
                        ? given + ".onnx"
                        : settings.modelFile().toString();
        EngineRecipe recipe = Engine.of(settings.engine())
                .recipe(file, inputsOf(settings), plan.inputs().shapes(), settings);
        String command = int8
                ? "model optimize " + ShellWords.quote(given) + " " + ShellWords.quote(file) + " --precision int8"
                        + samplesFor(plan)
                : settings.modelFile() == null ? "model export " + file : null;
        return new EngineRecipe(
                recipe.settings(),
                Stream.concat(
                                Stream.ofNullable(command).map("// The file comes from: "::concat),
                                recipe.lines().stream())
                        .toList());
    }

    /** What model optimize needs to check an int8 file as this case was checked. */
    private static String samplesFor(SamplePlan plan) {
        Settings settings = plan.inputs().settings();
        return (settings.sizes().inputs().equals(Values.AUTO)
                        ? ""
                        : " "
                                + ShellWords.options(
                                        Map.of("inputs", settings.sizes().inputs())))
                + (settings.modelFile() != null && plan.isGenerated() ? " --allow-generated-input" : "");
    }
}
