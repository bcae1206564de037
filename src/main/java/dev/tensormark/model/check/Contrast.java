package dev.tensormark.model.check;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.common.facts.OutputFacts;
import dev.tensormark.model.compare.OutputComparison;
import dev.tensormark.model.compare.Scorer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** How far the outputs of two cases differ from each other. */
public final class Contrast {
    private static final int OUTPUTS_NAMED = 4;

    private Contrast() {}

    public static String between(Map<String, String> baseParams, Map<String, String> nextParams) {
        try (CheckedModel base = CheckedModel.prepare(baseParams);
                CheckedModel next = CheckedModel.prepare(nextParams)) {
            Subject before = base.subject();
            Subject after = next.subject();
            Reference.Matching matching = Reference.Matching.of(before.model(), after.model(), Map.of());
            if (!before.plan().shapes().equals(after.plan().shapes())
                    || !matching.inputs()
                            .equals(IntStream.range(0, matching.inputs().size())
                                    .boxed()
                                    .toList())
                    || !before.model().tableRows().equals(after.model().tableRows())) {
                return "The outputs were not compared, since the two sides get different inputs.";
            }
            base.load(false);
            next.load(false);
            OutputComparison comparison = new OutputComparison(after.model(), matching.lineages(before.model()));
            Lane ofBase = base.wholeLane();
            Lane ofNew = next.wholeLane();
            for (int call = 0; call < after.feed().calls(); call++) {
                comparison.add(
                        after.feed().at(call),
                        matching.renumber(base.callAndRead(ofBase)),
                        next.callAndRead(ofNew),
                        Map.of(),
                        Scorer.NONE);
            }
            List<String> parts = comparison.facts().stream()
                    .sorted(Comparator.comparingDouble(
                            output -> -requireNonNullElse(output.maxRelativeError(), Double.POSITIVE_INFINITY)))
                    .map(Contrast::describe)
                    .toList();
            return "Against the base's outputs, on " + AccuracyFacts.basis(next.check()) + ": "
                    + parts.stream().limit(OUTPUTS_NAMED).collect(joining(", "))
                    + (parts.size() > OUTPUTS_NAMED
                            ? ", and " + (parts.size() - OUTPUTS_NAMED) + " more are closer."
                            : ".");
        } catch (BadInputException | UnavailableException | WorkloadException e) {
            return "The outputs were not compared. " + e.getMessage();
        }
    }

    private static String describe(OutputFacts output) {
        return "'" + output.name() + "' " + output.found()
                + (output.minSnrDb() == null ? "" : " (SNR " + output.snr() + " dB)");
    }
}
