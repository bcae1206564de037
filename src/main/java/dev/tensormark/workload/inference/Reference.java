package dev.tensormark.workload.inference;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import dev.tensormark.workload.inference.engine.Engine;
import dev.tensormark.workload.inference.engine.OnnxRuntimeEngine;
import dev.tensormark.workload.inference.input.EngineName;
import dev.tensormark.workload.inference.input.InferenceCase;
import dev.tensormark.workload.inference.input.InputPlan;
import dev.tensormark.workload.inference.input.StatePairs;
import dev.tensormark.workload.inference.model.ModelFile;
import dev.tensormark.workload.inference.model.Port;
import dev.tensormark.workload.inference.model.Tensor;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The answers that a model is held against: those of a plain f32 session on the CPU, which carries a state of its own. */
final class Reference {

    private Reference() {}

    /**
     * For each of the first calls, hands over the outputs of {@code original} by the indices that they have in {@code model}.
     *
     * @throws BadInputException if the two do not match, or a state grows
     * @throws UnavailableException if the original cannot be loaded
     */
    static void run(
            ModelFile original,
            ModelFile model,
            Feed feed,
            int calls,
            int threads,
            Consumer<Map<Integer, Tensor>> answers) {
        Matching matching = Matching.of(original, model, feed.carried());
        Map<Integer, Tensor> state = new HashMap<>();
        LongFunction<List<Tensor>> inputs = call -> IntStream.range(0, matching.inputs.size())
                .mapToObj(own -> {
                    int input = matching.inputs.get(own);
                    return state.getOrDefault(input, feed.at(input, call))
                            .as(requireNonNull(original.inputs().get(own).type()));
                })
                .toList();

        try (Engine.Session session = open(original, inputs.apply(0), threads)) {
            for (int call = 0; call < calls; call++) {
                List<Tensor> values = inputs.apply(call);
                IntStream.range(0, values.size()).forEach(own -> session.bindInput(own, values.get(own)));
                Map<Integer, Tensor> answer = matching.renumber(session.runAndRead());
                answers.accept(answer);
                feed.carried()
                        .forEach((input, output) -> state.put(
                                input,
                                next(
                                        model.inputs().get(input),
                                        feed.at(input, 0),
                                        state.get(input),
                                        requireNonNull(answer.get(output)))));
            }
        }
    }

    private static Engine.Session open(ModelFile model, List<Tensor> inputs, int threads) {
        Engine.Buffers buffers = new Engine.Buffers(inputs, Map.of());
        if (!ModelFile.isIr(model.file())) {
            return new OnnxRuntimeEngine().openPlain(model, buffers, threads);
        }
        InferenceCase settings = InferenceCase.parse(Map.of("engine", "openvino", "threads", String.valueOf(threads)));
        return Engine.of(EngineName.OPENVINO).open(model, settings, buffers, false);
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
    record Matching(List<Integer> inputs, List<Integer> outputs) {
        static Matching of(ModelFile original, ModelFile model, Map<Integer, Integer> carried) {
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

        Map<Integer, Tensor> renumber(Map<Integer, Tensor> own) {
            Map<Integer, Tensor> renumbered = new TreeMap<>();
            own.forEach((index, values) -> renumbered.put(outputs.get(index), values));
            renumbered.remove(-1);
            return renumbered;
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
