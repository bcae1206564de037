package dev.tensormark.model.check;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.common.facts.OutputFacts;
import dev.tensormark.model.compare.OutputComparison;
import dev.tensormark.model.compare.Scorer;
import dev.tensormark.model.sample.Feed;
import dev.tensormark.serve.graph.Lineage;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares a loaded model's outputs with the reference's, on every sample. Where they differ, it runs the reference again to see
 * whether a tie explains that, and whether the file or the engine's settings do.
 */
final class OutputCheck {
    private final CheckedModel checked;
    private final Subject subject;
    private final ModelFile model;
    private final ModelFile original;
    private final Feed feed;
    private final Reference.Matching matching;
    private final Map<Integer, Lineage> lineages;
    private boolean ranTheReference;

    OutputCheck(CheckedModel checked) {
        this.checked = checked;
        subject = checked.subject();
        model = subject.model();
        original = requireNonNullElse(subject.original(), model);
        feed = subject.feed();
        matching = Reference.Matching.of(original, model, feed.carried());
        lineages = subject.answers().isEmpty() ? Map.of() : matching.lineages(original);
    }

    /** @param fullPrecision whether the engine computes in f32, whatever the file prescribes */
    List<OutputFacts> run(boolean fullPrecision) {
        List<OutputFacts> outputs;
        Map<Integer, Double> scores;
        try (Scorer scorer = subject.scorer()) {
            outputs = new ArrayList<>(compare(subject.answers()::of, ofTheModel(), Map::of, scorer));
            // A program need not cope with NaN.
            scores = outputs.stream().anyMatch(output -> output.compared() == OutputFacts.Kind.NAN)
                    ? Map.of()
                    : scorer.scores();
        }
        if (!ModelFile.isIr(original.file())) {
            ifItRuns(() -> findCauses(outputs, fullPrecision));
            ifItRuns(() -> excuseTies(outputs));
        }
        scores.forEach((index, score) -> outputs.set(index, outputs.get(index).scored(score)));
        // State is no answer. What it does to the later calls is in their score.
        scores.values().stream()
                .min(Comparator.naturalOrder())
                .ifPresent(score -> feed.carried()
                        .values()
                        .forEach(index -> outputs.set(index, outputs.get(index).scored(score))));
        IntStream.range(0, original.outputs().size())
                .filter(own -> matching.outputs().get(own) < 0)
                .forEach(own -> outputs.add(
                        OutputFacts.blank(original.outputs().get(own).name(), OutputFacts.Kind.MISSING)));
        return outputs;
    }

    /** Over all calls. The choices are asked for after each of the reference's answers. */
    private List<OutputFacts> compare(
            IntFunction<Map<Integer, Value>> expected,
            Supplier<Map<Integer, Value>> actual,
            Supplier<Map<Lineage.Ranking, OutputComparison.Choices>> choices,
            Scorer scorer) {
        OutputComparison comparison = new OutputComparison(model, lineages);
        for (int call = 0; call < feed.calls(); call++) {
            comparison.add(feed.at(call), expected.apply(call), actual.get(), choices.get(), scorer);
        }
        return comparison.facts();
    }

    /** The loaded model's outputs, from the first sample on. */
    private Supplier<Map<Integer, Value>> ofTheModel() {
        Lane lane = checked.wholeLane();
        return () -> checked.callAndRead(lane);
    }

    private static void ifItRuns(Runnable inquiry) {
        try {
            inquiry.run();
        } catch (UnavailableException | WorkloadException e) {
            // A reference that cannot run in another way leaves the differences standing, with no excuse and no cause.
        }
    }

    /** Whether a second model was in memory beside the one that is checked. */
    boolean ranTheReference() {
        return ranTheReference;
    }

    private static List<Integer> differing(List<OutputFacts> outputs) {
        return IntStream.range(0, outputs.size())
                .filter(index -> outputs.get(index).differsByMoreThan(AccuracyLimit.ROUNDING))
                .boxed()
                .toList();
    }

    /** The scores that a ranking chose from can be far larger than the outputs, so they are computed again and never stored. */
    private void excuseTies(List<OutputFacts> outputs) {
        List<Lineage.Ranking> rankings = differing(outputs).stream()
                .flatMap(index ->
                        Stream.ofNullable(requireNonNull(lineages.get(index)).ranking()))
                .distinct()
                .toList();
        if (rankings.isEmpty()) {
            return;
        }
        try (Reference reference = open(original, true, rankings)) {
            List<OutputFacts> aligned =
                    compare(call -> reference.next(), ofTheModel(), reference::choices, Scorer.NONE);
            // One that agreed in place counts too: if the labels have swapped, their boxes must have.
            lineages.forEach((index, lineage) -> {
                if (lineage.ranking() != null && rankings.contains(lineage.ranking())) {
                    outputs.set(
                            index,
                            aligned.get(index)
                                    .causedBy(
                                            outputs.get(index).cause(),
                                            outputs.get(index).maxOwnSpread()));
                }
            });
        }
    }

    private void findCauses(List<OutputFacts> outputs, boolean fullPrecision) {
        List<Integer> differing = new ArrayList<>(differing(outputs));
        if (differing.isEmpty() || ModelFile.isIr(model.file())) {
            return;
        }
        if (!original.sha256().equals(model.sha256())) {
            List<Integer> byTheFile = differUnoptimized(differing);
            byTheFile.forEach(index -> outputs.set(index, outputs.get(index).causedBy(OutputFacts.Cause.FILE, null)));
            differing.removeAll(byTheFile);
        }
        // A reduced precision is the plain cause of a difference, and must not hide behind the file's own spread.
        if (!differing.isEmpty() && fullPrecision) {
            List<OutputFacts> spread = ownSpread();
            differing.forEach(index -> outputs.set(
                    index,
                    outputs.get(index)
                            .causedBy(
                                    OutputFacts.Cause.SETTINGS,
                                    spread.get(index).maxRelativeError())));
        }
    }

    /** Those of the outputs that differ when both files run node by node, as they are written. */
    private List<Integer> differUnoptimized(List<Integer> outputs) {
        try (Reference expected = open(original, false, List.of());
                Reference actual = open(model, false, List.of())) {
            OutputComparison comparison = new OutputComparison(model, lineages);
            for (int call = 1; call <= feed.calls(); call++) {
                comparison.add(feed.at(call - 1), expected.next(), actual.next(), Map.of(), Scorer.NONE);
                // Two files most often differ at once. Working the figures out after every call would be slow.
                if (Integer.bitCount(call) == 1 && differing(comparison.facts()).containsAll(outputs)) {
                    return List.copyOf(outputs);
                }
            }
            return differing(comparison.facts()).stream()
                    .filter(outputs::contains)
                    .toList();
        }
    }

    /** How far graph optimization moves the reference. In a quantized model, a change of the last bit can move a value by a whole step. */
    private List<OutputFacts> ownSpread() {
        try (Reference unoptimized = open(original, false, List.of())) {
            return compare(subject.answers()::of, unoptimized::next, Map::of, Scorer.NONE);
        }
    }

    private Reference open(ModelFile file, boolean optimized, List<Lineage.Ranking> rankings) {
        ranTheReference = true;
        return new Reference(file, model, feed, subject.plan().settings().threadCount(), optimized, rankings);
    }
}
