package dev.tensormark.model.compare;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.facts.OutputFacts;
import dev.tensormark.common.facts.OutputFacts.Kind;
import dev.tensormark.serve.graph.Lineage;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.graph.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares all of a model's outputs with a reference's, call after call. Outputs go by their index in the model. */
public final class OutputComparison {
    private final ModelFile model;
    private final Map<Integer, Lineage> ofTheReference;
    private final List<OutputError> errors;

    /** For the outputs that follow a ranking, the same without the rows that a tie may have brought in. */
    private final Map<Integer, OutputError> apartFromTies = new HashMap<>();

    /** What a ranking of the reference was given in one call, and what it chose. */
    public record Choices(Tensor scores, Tensor indices) {}

    /** @param ofTheReference for each output that the reference has too */
    public OutputComparison(ModelFile model, Map<Integer, Lineage> ofTheReference) {
        this.model = model;
        this.ofTheReference = ofTheReference;
        errors = Stream.generate(OutputError::new).limit(model.outputs().size()).toList();
        ofTheReference.forEach((output, lineage) -> {
            if (lineage.random() || model.lineages().get(output).random()) {
                errors.get(output).note(lineage.random() ? Kind.RANDOM : Kind.NOW_RANDOM);
            }
        });
    }

    /**
     * Takes one call. The maps lack the outputs that could not be read.
     *
     * @param choices of those rankings whose ties are to be excused
     */
    public void add(
            List<Tensor> inputs,
            Map<Integer, Value> expected,
            Map<Integer, Value> actual,
            Map<Lineage.Ranking, Choices> choices,
            Scorer scorer) {
        Map<Integer, Pair> pairs = new TreeMap<>();
        for (int output = 0; output < errors.size(); output++) {
            Value wanted = expected.get(output);
            Value found = actual.get(output);
            Pair pair = wanted == null || found == null
                    ? null
                    : new Pair(
                            wanted,
                            found,
                            wanted.isOneTensor()
                                    ? Padding.of(model, inputs, model.outputs().get(output), wanted.tensor())
                                    : Pair.NO_PADDING);
            if (found != null && holdsNan(found, pair)) {
                errors.get(output).note(Kind.NAN);
            } else if (!ofTheReference.containsKey(output)) {
                errors.get(output).note(Kind.NO_REFERENCE);
            } else if (pair == null) {
                errors.get(output).note(Kind.UNREADABLE);
            } else {
                pairs.put(output, pair);
            }
        }
        scorer.add(pairs);
        choices.forEach((ranking, chosen) -> addRanked(ranking, chosen, pairs));
        pairs.forEach((output, pair) -> errors.get(output).add(pair));
    }

    /** Compares the outputs that have a row for each choice, and takes them off the pairs. Others that follow it stay. */
    private void addRanked(Lineage.Ranking ranking, Choices chosen, Map<Integer, Pair> pairs) {
        if (chosen.indices.size() == 0) {
            return;
        }
        List<Integer> ranked = pairs.entrySet().stream()
                .filter(pair -> follows(pair.getKey(), ranking) && Ties.hasARowForEach(chosen.indices, pair.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        Ties ties = new Ties(
                chosen.scores,
                chosen.indices,
                ranking.axis(),
                ranked.stream().map(pairs::remove).toList());
        for (int i = 0; i < ranked.size(); i++) {
            errors.get(ranked.get(i)).add(ties.align(i, false));
            apartFromTies(ranked.get(i)).add(ties.align(i, true));
        }
        pairs.forEach((output, pair) -> {
            if (follows(output, ranking)) {
                if (pair.isAlike()) {
                    apartFromTies(output).add(ties.atBest(pair));
                } else {
                    apartFromTies(output).add(pair);
                }
            }
        });
    }

    private boolean follows(int output, Lineage.Ranking ranking) {
        return ranking.equals(requireNonNull(ofTheReference.get(output)).ranking());
    }

    private OutputError apartFromTies(int output) {
        return apartFromTies.computeIfAbsent(output, first -> new OutputError());
    }

    /** NaN in the padding counts unless the reference has it too, since a mean that multiplies by the mask would pass it on. */
    private static boolean holdsNan(Value found, @Nullable Pair pair) {
        IntPredicate harmless = pair != null && pair.isAlike()
                ? i -> pair.hidden().test(i)
                        && Double.isNaN(pair.expected().tensor().get(i))
                : i -> false;
        for (Tensor values : found.tensors()) {
            for (int i = 0, size = values.type().isFloating() ? values.size() : 0; i < size; i++) {
                if (Double.isNaN(values.get(i)) && !harmless.test(i)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** In the order of the model's outputs. */
    public List<OutputFacts> facts() {
        return IntStream.range(0, errors.size()).mapToObj(this::facts).toList();
    }

    private OutputFacts facts(int output) {
        String name = model.outputs().get(output).name();
        OutputFacts whole = errors.get(output).toFacts(name, null);
        return Optional.ofNullable(apartFromTies.get(output))
                .map(error -> error.toFacts(name, null))
                .filter(OutputFacts::isMeasured)
                .map(OutputFacts::maxRelativeError)
                .filter(whole::differsByMoreThan)
                .map(excusing -> errors.get(output).toFacts(name, excusing))
                .orElse(whole);
    }
}
