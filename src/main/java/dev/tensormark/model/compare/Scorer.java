package dev.tensormark.model.compare;

import dev.tensormark.common.Shape;
import dev.tensormark.common.Values;
import dev.tensormark.serve.graph.ModelFile;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Puts a number on how well a model's outputs keep what the reference's say. More is better. */
public abstract class Scorer implements AutoCloseable {
    public static final Scorer NONE = new Scorer() {
        @Override
        void add(Map<Integer, Pair> call) {}

        @Override
        public Map<Integer, Double> scores() {
            return Map.of();
        }
    };

    /** For the {@code score} parameter. The outputs that carry state are no answer, and are left out. */
    public static Scorer of(String score, ModelFile model, List<Shape> inputs, Collection<Integer> carried) {
        List<Integer> answers = IntStream.range(0, model.outputs().size())
                .filter(index -> !carried.contains(index))
                .boxed()
                .toList();
        if (score.equals(Values.AUTO) || answers.isEmpty()) {
            return NONE;
        }
        return NamedScore.parse(score)
                .<Scorer>map(named -> named.cosine()
                        ? new Cosine(named, model, inputs, answers)
                        : new TopOne(named, model, inputs, answers.get(0)))
                .orElseGet(() -> new ScoringProgram(score, model.outputs(), answers));
    }

    /** Takes those outputs of one call that both sides have, by their index. */
    abstract void add(Map<Integer, Pair> call);

    /** By the index of each output that the score judges. */
    public abstract Map<Integer, Double> scores();

    @Override
    public void close() {}
}
