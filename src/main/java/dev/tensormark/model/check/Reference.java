package dev.tensormark.model.check;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import dev.tensormark.model.compare.OutputComparison;
import dev.tensormark.model.sample.Feed;
import dev.tensormark.serve.engine.Engine;
import dev.tensormark.serve.engine.OnnxRuntimeEngine;
import dev.tensormark.serve.graph.Lineage;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.graph.Value;
import dev.tensormark.serve.input.InputPlan;
import dev.tensormark.serve.input.StatePairs;
import dev.tensormark.serve.settings.EngineName;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The answers that a model is held against: those of a plain f32 session on the CPU, which carries a state of its own. */
public final class Reference implements AutoCloseable {
    private final ModelFile original;
    private final ModelFile model;
    private final Feed feed;
    private final Matching matching;
    private final Map<Integer, Tensor> state = new HashMap<>();
    private final Collection<Lineage.Ranking> rankings;
    private final Engine.Session session;
    private int calls;

    /**
     * @param optimized whether ONNX Runtime optimizes the graph, as it does by default
     * @param rankings those of the original whose {@link #choices} are wanted
     * @throws BadInputException if the two do not match
     * @throws UnavailableException if the original cannot be loaded
     */
    Reference(
            ModelFile original,
            ModelFile model,
            Feed feed,
            int threads,
            boolean optimized,
            Collection<Lineage.Ranking> rankings) {
        List<String> exposed = rankings.stream()
                .flatMap(ranking -> Stream.of(ranking.scores(), ranking.indices()))
                .toList();
        this.original = original.exposing(exposed);
        this.model = model;
        this.feed = feed;
        this.rankings = rankings;
        matching = Matching.of(original, model, feed.carried());
        Engine.Buffers buffers = new Engine.Buffers(inputs(), Map.of());
        session = ModelFile.isIr(original.file())
                ? Engine.of(EngineName.OPENVINO)
                        .open(
                                original,
                                InferenceCase.parse(Map.of("engine", "openvino", "threads", String.valueOf(threads)))
                                        .settings(),
                                buffers,
                                false)
                : new OnnxRuntimeEngine().openPlain(original, buffers, threads, optimized, exposed);
        session.readEveryType(true);
    }

    /** Hands over the answers to the first calls. */
    public static void run(
            ModelFile original,
            ModelFile model,
            Feed feed,
            int calls,
            int threads,
            Consumer<Map<Integer, Value>> answers) {
        try (Reference reference = new Reference(original, model, feed, threads, true, List.of())) {
            IntStream.range(0, calls).forEach(call -> answers.accept(reference.next()));
        }
    }

    /**
     * Makes the next call. The original's outputs come by the indices that they have in the model, and hold until the call after.
     *
     * @throws BadInputException if a state grows
     */
    Map<Integer, Value> next() {
        List<Tensor> values = inputs();
        IntStream.range(0, values.size()).forEach(own -> session.bindInput(own, values.get(own)));
        session.run();
        calls++;
        Map<Integer, Value> answer = matching.renumber(session.values());
        feed.carried()
                .forEach((input, output) -> state.put(
                        input,
                        next(
                                model.inputs().get(input),
                                feed.at(input, 0),
                                state.get(input),
                                requireNonNull(answer.get(output)).tensor())));
        return answer;
    }

    /** What each ranking chose in the latest call. */
    Map<Lineage.Ranking, OutputComparison.Choices> choices() {
        List<String> names = Matching.names(original.outputs());
        Map<Lineage.Ranking, OutputComparison.Choices> choices = new LinkedHashMap<>();
        for (Lineage.Ranking ranking : rankings) {
            Tensor scores = session.output(names.indexOf(ranking.scores()));
            Tensor indices = session.output(names.indexOf(ranking.indices()));
            if (scores != null && indices != null) {
                choices.put(ranking, new OutputComparison.Choices(scores, indices));
            }
        }
        return choices;
    }

    @Override
    public void close() {
        session.close();
    }

    private List<Tensor> inputs() {
        return IntStream.range(0, matching.inputs.size())
                .mapToObj(own -> {
                    int input = matching.inputs.get(own);
                    return state.getOrDefault(input, feed.at(input, calls))
                            .as(requireNonNull(original.inputs().get(own).type()));
                })
                .toList();
    }

    private static Tensor next(Port input, Tensor first, @Nullable Tensor earlier, Tensor output) {
        if (output.size() != first.size()) {
            throw new BadInputException(StatePairs.grows(input.name(), first.shape(), output.shape()));
        }
        return Tensor.refill(earlier, output.type(), first.shape(), output.memory());
    }

    /**
     * For each input and output of the original, its index in the model. They match by name, or by place where they are as
     * many and no name is shared.
     *
     * @param outputs -1 for one that the model lacks
     */
    public record Matching(List<Integer> inputs, List<Integer> outputs) {
        public static Matching of(ModelFile original, ModelFile model, Map<Integer, Integer> carried) {
            InputPlan.checkTypes(original.inputs());
            Matching found = new Matching(
                    places(original.inputs(), model.inputs()), places(original.outputs(), model.outputs()));
            if (found.inputs.contains(-1)) {
                throw mismatch(original, "takes", original.inputs(), model.inputs());
            }
            if (found.outputs.stream().allMatch(place -> place < 0) || !found.outputs.containsAll(carried.values())) {
                throw mismatch(original, "gives", original.outputs(), model.outputs());
            }
            return found;
        }

        /** By the indices in the model, and without the outputs that it lacks. */
        <T> Map<Integer, T> renumber(Map<Integer, T> own) {
            Map<Integer, T> renumbered = new TreeMap<>();
            own.forEach((index, value) -> renumbered.put(index < outputs.size() ? outputs.get(index) : -1, value));
            renumbered.remove(-1);
            return renumbered;
        }

        public Map<Integer, Lineage> lineages(ModelFile original) {
            return renumber(IntStream.range(0, outputs.size())
                    .boxed()
                    .collect(Collectors.toMap(own -> own, original.lineages()::get)));
        }

        private static List<Integer> places(List<Port> own, List<Port> others) {
            List<String> names = names(others);
            return own.size() == others.size() && (own.equals(others) || Collections.disjoint(names(own), names))
                    ? IntStream.range(0, own.size()).boxed().toList()
                    : names(own).stream().map(names::indexOf).toList();
        }

        private static List<String> names(List<Port> ports) {
            return ports.stream().map(Port::name).toList();
        }

        private static BadInputException mismatch(ModelFile original, String verb, List<Port> own, List<Port> others) {
            return new BadInputException("The reference " + original.file() + " " + verb + " " + names(own)
                    + ", and the model " + names(others) + ". Name the model that this one was made from.");
        }
    }
}
