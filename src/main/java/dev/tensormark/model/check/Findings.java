package dev.tensormark.model.check;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.WorkloadException;
import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.common.facts.Facts;
import dev.tensormark.common.facts.InferenceFacts;
import dev.tensormark.common.facts.OutputFacts;
import dev.tensormark.common.facts.OutputFinding;
import dev.tensormark.common.facts.OutputRuling;
import dev.tensormark.model.sample.SamplePlan;
import dev.tensormark.serve.engine.Engine;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.settings.Precision;
import dev.tensormark.serve.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What a check of a loaded model found. */
record Findings(Subject subject, Engine.Placement placement, List<OutputFacts> outputs) {

    /** @throws WorkloadException if the built-in model's answer is wrong */
    Map<String, Object> toFacts(String engineVersion, double loadSeconds, double firstCallSeconds) {
        ModelFile model = subject.model();
        ModelFile original = subject.original();
        SamplePlan samples = subject.samples();
        Settings settings = subject.plan().settings();
        String precision = Stream.concat(Stream.of(placement.precision()), model.ownPrecisions().stream())
                .distinct()
                .collect(joining("+"));
        List<OutputRuling> rulings = AccuracyLimit.NONE.judge(outputs, precision);
        OutputFinding finding = OutputFinding.of(rulings);
        if (settings.modelFile() == null && original == null && finding != OutputFinding.AGREES) {
            throw new WorkloadException(
                    outputs.get(0).subject() + " " + outputs.get(0).found()
                            + ", against ONNX Runtime's CPU f32 result. Rounding does not explain that.");
        }
        // A figure for the whole model would vouch for too much if it left an output out.
        List<OutputFacts> measured = outputs.stream().allMatch(OutputFacts::isMeasured) ? outputs : List.of();
        Map<String, Object> facts = Facts.toMap(new InferenceFacts(
                engineVersion,
                placement.device(),
                placement.deviceName(),
                precision,
                placement.shapes().toString(),
                placement.threads(),
                model.untrained() ? "untrained" : "from file",
                model.sha256(),
                samples.describe(),
                samples.sha256(),
                finding,
                subject.answers().isEmpty() ? null : noteOnUnchecked(rulings),
                worst(measured, OutputFacts::maxError, Math::max),
                worst(measured, OutputFacts::maxRelativeError, Math::max),
                worst(measured, output -> requireNonNullElse(output.minSnrDb(), OutputFacts.MOST_DECIBELS), Math::min),
                worst(outputs, OutputFacts::minScore, Math::min),
                loadSeconds,
                firstCallSeconds));
        facts.putAll(Facts.toMap(new AccuracyFacts(
                original == null ? null : original.sha256(),
                samples.isGenerated() ? AccuracyFacts.GENERATED : AccuracyFacts.GIVEN,
                subject.feed().calls(),
                model.weightsAsInputs() == 0 || settings.precision() == Precision.INT8 ? null : model.weightsAsInputs(),
                StringUtils.defaultIfEmpty(String.join(";", samples.uncarriedState(model.outputs())), null))));
        outputs.forEach(output -> facts.putAll(output.toMap()));
        return facts;
    }

    private static @Nullable Double worst(
            List<OutputFacts> outputs, Function<OutputFacts, @Nullable Double> figure, BinaryOperator<Double> worse) {
        return outputs.stream()
                .map(figure)
                .filter(Objects::nonNull)
                .reduce(worse)
                .orElse(null);
    }

    private static @Nullable String noteOnUnchecked(List<OutputRuling> rulings) {
        return StringUtils.defaultIfEmpty(
                rulings.stream()
                        .filter(ruling -> !ruling.isCleared()
                                && !ruling.differs()
                                && ruling.output().minScore() == null)
                        .map(ruling -> ruling.output().subject() + " "
                                + (ruling.ground() == OutputRuling.Ground.UNSEEN_TIE
                                        ? "has rows that a tie brought in,"
                                        : ruling.output().found())
                                + " and was not checked.")
                        .collect(joining(" ")),
                null);
    }
}
