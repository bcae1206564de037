package dev.tensormark.workload.inference;

import static java.util.stream.Collectors.joining;

import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.common.facts.Facts;
import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.common.facts.OutputFinding;
import dev.tensormark.workload.inference.engine.Engine;
import dev.tensormark.workload.inference.input.InputPlan;
import dev.tensormark.workload.inference.input.Precision;
import dev.tensormark.workload.inference.model.Looseness;
import dev.tensormark.workload.inference.model.ModelFile;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** What a check of a loaded model found, by the index of each output. */
record Findings(Subject subject, Engine.Placement placement, Map<Integer, OutputError> errors, Scorer scorer) {

    /** @throws WorkloadException if the built-in model's answer is wrong */
    Map<String, Object> toFacts(String engineVersion, double loadSeconds, double firstCallSeconds) {
        ModelFile model = subject.model();
        ModelFile original = subject.original();
        InputPlan plan = subject.plan();
        boolean builtIn = plan.settings().modelFile() == null;
        String precision = Stream.concat(Stream.of(placement.precision()), model.ownPrecisions().stream())
                .distinct()
                .collect(joining("+"));
        boolean fullPrecision = precision.equals(Precision.F32.toString());
        Map<Integer, Looseness> excused = excused(fullPrecision);
        Map<Integer, OutputError> binding = new TreeMap<>(errors);
        binding.keySet().removeAll(excused.keySet());
        OutputCheck check = OutputCheck.of(binding.values(), fullPrecision);
        if (builtIn && original == null) {
            check.requireAgreement();
        }
        // At reduced precision, a deviation that leaves outputs out would vouch for too much.
        boolean compared = (fullPrecision || excused.isEmpty())
                && check.finding() != OutputFinding.UNCHECKED
                && Double.isFinite(check.relative());
        Map<String, Object> facts = Facts.toMap(new InferenceFacts(
                engineVersion,
                placement.device(),
                placement.deviceName(),
                precision,
                placement.shapes().toString(),
                placement.threads(),
                model.untrained() ? "untrained" : "from file",
                model.sha256(),
                plan.describe(),
                plan.sha256().get(),
                check.finding(),
                excused.isEmpty() ? null : describe(excused),
                compared ? check.deviation() : null,
                compared ? check.relative() : null,
                compared
                        ? Double.valueOf(binding.values().stream()
                                .mapToDouble(OutputError::decibels)
                                .min()
                                .orElseThrow())
                        : null,
                check.finding() == OutputFinding.NAN
                        ? null
                        : scorer.score().stream().boxed().findFirst().orElse(null),
                loadSeconds,
                firstCallSeconds));
        facts.putAll(Facts.toMap(new AccuracyFacts(
                original == null ? null : original.sha256(),
                plan.isGenerated() ? AccuracyFacts.GENERATED : AccuracyFacts.GIVEN,
                subject.feed().calls(),
                model.weightsAsInputs() == 0 || plan.settings().precision() == Precision.INT8
                        ? null
                        : model.weightsAsInputs(),
                StringUtils.defaultIfEmpty(String.join(";", plan.uncarriedState(model.outputs())), null))));
        binding.forEach((index, error) ->
                error.toFacts(model.outputs().get(index).name()).ifPresent(output -> facts.putAll(output.toMap())));
        return facts;
    }

    /** The outputs that are random, and those that differ where a tie can explain it. NaN is never excused. */
    private Map<Integer, Looseness> excused(boolean fullPrecision) {
        Map<Integer, Looseness> excused = new TreeMap<>();
        errors.forEach((index, error) -> {
            Looseness looseness = subject.model().looseness().get(index);
            OutputFinding finding = error.judge(fullPrecision).finding();
            if ((looseness == Looseness.RANDOM && finding != OutputFinding.NAN)
                    || (looseness == Looseness.TIES && finding == OutputFinding.DIFFERS)) {
                excused.put(index, looseness);
            }
        });
        return excused;
    }

    private String describe(Map<Integer, Looseness> excused) {
        return excused.entrySet().stream()
                .map(output -> "The output '"
                        + subject.model().outputs().get(output.getKey()).name()
                        + (output.getValue() == Looseness.RANDOM
                                ? "' is random and was not checked."
                                : "' differs, as it may where TopK meets a tie, and was not checked."))
                .collect(joining(" "));
    }
}
