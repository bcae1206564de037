package dev.tensormark.model.sample;

import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.input.StatePairs;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a model is given, call after call. It owns the temporary files of samples that are not all in memory.
 *
 * @param samples for each input, the values of each call in turn; for one that carries state, its zeros
 * @param carried by the index of each input that carries state, the index of the output that feeds it
 */
public record Feed(List<List<Tensor>> samples, Map<Integer, Integer> carried) implements AutoCloseable {
    /** Enough for state to have gone through both of its buffers. */
    private static final int FEWEST_CALLS_OF_A_STREAM = 3;

    public static Feed of(SamplePlan plan, ModelFile model) {
        return new Feed(
                plan.makeTensors(), StatePairs.resolve(plan.inputs().carried(), model.inputs(), model.outputs()));
    }

    /** How many calls a check takes. */
    public int calls() {
        return samples.stream()
                .mapToInt(List::size)
                .reduce(carried.isEmpty() ? 1 : FEWEST_CALLS_OF_A_STREAM, Math::max);
    }

    public Tensor at(int input, long call) {
        List<Tensor> own = samples.get(input);
        return own.get((int) (call % own.size()));
    }

    public List<Tensor> first() {
        return at(0);
    }

    public List<Tensor> at(long call) {
        return IntStream.range(0, samples.size())
                .mapToObj(input -> at(input, call))
                .toList();
    }

    /** The first calls, as far as every input has them in memory. Timed calls read no file. */
    public Feed resident() {
        int calls = recordings()
                .mapToInt(recorded -> recorded.resident().size())
                .min()
                .orElse(Integer.MAX_VALUE);
        return new Feed(
                samples.stream()
                        .map(own -> List.copyOf(own.subList(0, Math.min(calls, own.size()))))
                        .toList(),
                carried);
    }

    private Stream<RecordedCalls> recordings() {
        return samples.stream().filter(RecordedCalls.class::isInstance).map(RecordedCalls.class::cast);
    }

    @Override
    public void close() {
        recordings().forEach(RecordedCalls::close);
    }
}
