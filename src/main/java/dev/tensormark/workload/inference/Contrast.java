package dev.tensormark.workload.inference;

import static java.util.stream.Collectors.joining;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.workload.inference.model.Looseness;
import dev.tensormark.workload.inference.model.ModelFile;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** How far the outputs of two cases differ from each other. */
final class Contrast {
    private static final int OUTPUTS_NAMED = 4;

    private Contrast() {}

    static String between(Map<String, String> baseParams, Map<String, String> nextParams) {
        try (Inference base = Inference.prepare(baseParams);
                Inference next = Inference.prepare(nextParams)) {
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
            base.load();
            next.load();
            Map<Integer, OutputError> errors = new TreeMap<>();
            Lane ofBase = base.wholeLane();
            Lane ofNew = next.wholeLane();
            for (int call = 0; call < after.feed().calls(); call++) {
                OutputError.addAll(errors, matching.renumber(base.callAndRead(ofBase)), next.callAndRead(ofNew));
            }
            errors.keySet().retainAll(matching.outputs());
            List<String> parts = errors.entrySet().stream()
                    .sorted(Comparator.comparingDouble(
                            error -> -error.getValue().judge(true).relative()))
                    .map(error -> describe(after.model(), error.getKey(), error.getValue()))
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

    private static String describe(ModelFile model, int index, OutputError error) {
        String name = model.outputs().get(index).name();
        return model.looseness().get(index) == Looseness.RANDOM
                ? "'" + name + "' is random"
                : error.toFacts(name)
                        .map(Object::toString)
                        .orElse("'" + name + "' has another size, or values that are not finite");
    }
}
