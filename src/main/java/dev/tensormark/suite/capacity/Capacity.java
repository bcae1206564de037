package dev.tensormark.suite.capacity;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.measure.HostJvm;
import dev.tensormark.model.check.InferenceCase;
import dev.tensormark.plan.Listed;
import dev.tensormark.result.Load;
import dev.tensormark.serve.machine.Host;
import dev.tensormark.workload.inference.CameraPreflight;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Finds the most cameras that this machine can serve within a budget. */
public final class Capacity {
    private static final int RUNNERS_UP = 5;

    private final CapacityRequest request;
    private final Listed benchmark = CameraForks.benchmark();
    private final CameraPreflight preflight = new CameraPreflight();
    private final int cores = Host.usableCores();
    private final Consumer<String> progress;

    /** One model's settings that may compete, best first. */
    private record Searched(
            Choice choice,
            List<CapacitySearch.Found> ranked,
            List<String> leftOut,
            @Nullable String lowerPrecision) {
        /** The cameras that its best setting serves in a tight loop; below 1 if a single call is too long. */
        double score() {
            return ranked.get(0).score();
        }
    }

    private Capacity(CapacityRequest request, Consumer<String> progress) {
        this.request = request;
        this.progress = progress;
    }

    /** A load file, with every model and parameter checked. */
    public static BoxLoad readLoad(Path file) {
        Listed benchmark = CameraForks.benchmark();
        CameraPreflight preflight = new CameraPreflight();
        return LoadFile.read(file, params -> {
            CameraChoices.of(benchmark, preflight, params, 1);
            if (Demand.takesTexts(params)) {
                throw new BadInputException(
                        "a load file is for cameras. Size a text model by itself, with --budget and -p.");
            }
        });
    }

    /**
     * The answer, or nothing after an interruption. JMH's log is added to that in the folder.
     *
     * @throws UnavailableException if no engine can run a model
     */
    public static Optional<Sizing> size(CapacityRequest request, Path folder, HostJvm host, Consumer<String> progress)
            throws IOException {
        Capacity capacity = new Capacity(request, progress);
        // Beside other models, a model is first tried on one core.
        int cores = request.load().models().size() > 1 ? 1 : capacity.cores;
        List<CameraChoices> choices = request.load().models().stream()
                .map(model -> capacity.choices(model, cores))
                .toList();
        return CameraForks.run(folder, host, forks -> capacity.size(choices, forks));
    }

    private CameraChoices choices(Demand demand, int coresToUse) {
        return CameraChoices.of(benchmark, preflight, demand.params(), coresToUse);
    }

    private Sizing size(List<CameraChoices> choices, CameraForks forks) {
        List<Searched> models = new ArrayList<>();
        for (int i = 0; i < choices.size(); i++) {
            Demand demand = request.load().models().get(i);
            Searched searched = search(demand, choices.get(i), forks);
            boolean needsMoreCores = searched.score() < 1 && choices.size() > 1 && cores > 1;
            models.add(needsMoreCores ? search(demand, choices(demand, cores), forks) : searched);
        }
        List<List<Choice>> arrangements =
                arrangements(models.stream().map(Searched::choice).toList());
        Confirmation confirmation = new Confirmation(request, forks::pace, progress);
        int weakest = IntStream.range(0, models.size())
                .boxed()
                .min(Comparator.comparingDouble(i -> models.get(i).score()))
                .orElseThrow();
        Confirmation.Outcome outcome = request.cameras() != null
                ? confirmation.check(arrangements, request.cameras())
                : models.get(weakest).score() >= 1
                        ? confirmation.findMost(arrangements, estimate(arrangements.get(0)))
                        : null;
        return new Sizing(
                request,
                IntStream.range(0, models.size())
                        .mapToObj(i -> part(i, models.get(i), outcome, forks.load()))
                        .toList(),
                outcome == null ? weakest : limit(outcome));
    }

    private Searched search(Demand demand, CameraChoices choices, CameraForks forks) {
        String name = request.fromFile() ? StringUtils.join(demand.params().get("model"), "") + ": " : "";
        CapacitySearch search = new CapacitySearch(
                choices, demand, request.accuracyFor(demand), forks::probe, line -> progress.accept(name + line));
        List<CapacitySearch.Found> ranked = search.run();
        if (ranked.isEmpty()) {
            throw new UnavailableException(
                    name + "No setting can run this model. " + String.join(" ", search.leftOut()));
        }
        return new Searched(
                new Choice(
                        demand, ranked.get(0).setting(), ranked.get(0).probe().seconds(), choices.anyBatch()),
                ranked,
                search.leftOut(),
                search.lowerPrecision());
    }

    /** Several models can each keep to cores of their own, share them out by their needs, or all use all. Fewest streams come first. */
    private List<List<Choice>> arrangements(List<Choice> found) {
        if (found.size() == 1) {
            return List.of(found);
        }
        ToDoubleFunction<Choice> need = choice -> choice.cores(choice.demand().limitSeconds());
        double all = found.stream().mapToDouble(need).sum();
        return Stream.<ToDoubleFunction<Choice>>of(
                        choice -> Math.floor(cores * need.applyAsDouble(choice) / all),
                        choice -> cores * need.applyAsDouble(choice) / all,
                        choice -> cores)
                .map(share -> found.stream()
                        .map(choice -> choice.demand().params().containsKey("streams")
                                ? choice
                                : choice.withStreams((int) Math.max(
                                        1,
                                        Math.round(share.applyAsDouble(choice)
                                                / choice.best().threads()))))
                        .toList())
                .distinct()
                .toList();
    }

    private double estimate(List<Choice> choices) {
        double ofTheCores = choices.size() == 1
                ? Double.MAX_VALUE
                : cores
                        / choices.stream()
                                .mapToDouble(choice ->
                                        choice.cores(choice.demand().period().toNanos() / 1e9))
                                .sum();
        return choices.stream()
                .mapToDouble(choice -> choice.estimate(request.load().spread()))
                .reduce(ofTheCores, Math::min);
    }

    /** The tightest model with the next more cameras that were tried, or else with these. */
    private static int limit(Confirmation.Outcome outcome) {
        return outcome.curve().stream()
                .filter(trial ->
                        outcome.met() && trial.cameras() > outcome.trial().cameras())
                .findFirst()
                .orElse(outcome.trial())
                .tightest();
    }

    private Sizing.Part part(int index, Searched model, Confirmation.@Nullable Outcome outcome, @Nullable Load load) {
        Demand demand = model.choice.demand();
        CapacitySearch.Found best = model.ranked.get(0);
        Service service = outcome == null ? null : outcome.trial().services().get(index);
        Map<String, String> params = service == null
                ? estimate(best).params()
                : service.setting().params(service.cameras(), demand.period());
        // The paced run may have another batch than the probe.
        Map<String, Object> facts = best.probe().factsForAnAnswer();
        facts.computeIfPresent(
                "inputs",
                (name, inputs) -> String.valueOf(best.setting().batch()).equals(params.get("batch")) ? inputs : null);
        Map<String, String> deployed = new TreeMap<>(params);
        if (request.load().models().size() > 1) {
            deployed.put(InferenceCase.BESIDE_OTHERS, "");
        }
        return new Sizing.Part(
                params.getOrDefault("model", ""),
                new CapacityAnswer(
                        outcome != null && outcome.met() ? outcome.trial().cameras() : 0,
                        demand.budget().toNanos() / 1e6,
                        demand.period().toNanos() / 1e6,
                        request.accuracyFor(demand).share(),
                        params,
                        facts,
                        service == null ? null : service.toPaced(),
                        estimate(best),
                        model.ranked.stream()
                                .skip(1)
                                .limit(RUNNERS_UP)
                                .map(Capacity::estimate)
                                .toList(),
                        model.leftOut,
                        load),
                demand.deadline().toNanos() / 1e6,
                service == null ? null : service.missRate(),
                service == null ? null : service.cpuShare(),
                service != null && service.queueGrew(),
                outcome == null
                        ? List.of()
                        : outcome.curve().stream()
                                .map(trial -> trial.services().get(index).toPaced())
                                .toList(),
                preflight.recipe(deployed),
                model.lowerPrecision);
    }

    private static CapacityAnswer.Estimate estimate(CapacitySearch.Found found) {
        return new CapacityAnswer.Estimate(
                found.setting().fullParams(), found.probe().seconds() * 1e3, (int) found.score());
    }
}
