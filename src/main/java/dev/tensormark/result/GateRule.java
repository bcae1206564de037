package dev.tensormark.result;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Secrets;
import dev.tensormark.common.facts.AccuracyLimit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A threshold and budgets for the cases whose names match a pattern and whose parameters have one of the given values.
 *
 * @param threshold 0.05 for 5%
 * @param budgets ceilings by name: seconds, or bytes for {@link #BYTES_PER_CALL}
 */
public record GateRule(
        String include,
        Map<String, List<String>> params,
        @Nullable Double threshold,
        Map<String, Double> budgets) {
    public static final String BYTES_PER_CALL = "bytesPerCall";
    /** A fraction, for what a case may cost over another value of a parameter. Only a comparison in pairs can check it. */
    public static final String OVERHEAD = "overhead";

    /** Bytes, for the peak of a model's whole process. */
    public static final String MEMORY = "memory";

    /** For the largest difference of a model's outputs from the reference. */
    public static final String DEVIATION = "deviation";

    /** The same, as a fraction of the scale of each part of an output. */
    public static final String RELATIVE_DEVIATION = "relativeDeviation";

    /** A floor, in decibels, for each output's ratio of signal to noise. */
    public static final String SNR = "snr";

    /** A floor for the score of a model's outputs. */
    public static final String SCORE = "score";

    /** A fraction, for the periods of a paced run in which a result is late. */
    public static final String MISSES = "misses";

    public static final List<String> BUDGETS = List.of(
            "mean",
            "p50",
            "p95",
            "p99",
            "perCameraP50",
            "perCameraP95",
            BYTES_PER_CALL,
            OVERHEAD,
            MEMORY,
            DEVIATION,
            RELATIVE_DEVIATION,
            SCORE,
            MISSES);

    public GateRule {
        include = Pattern.compile(include).pattern();
        params = Collections.unmodifiableMap(new TreeMap<>(params));
        budgets = Collections.unmodifiableMap(new TreeMap<>(budgets));
    }

    public static GateRule holding(String include, AccuracyLimit limit) {
        Map<String, Double> budgets = new TreeMap<>();
        Optional.ofNullable(limit.share()).ifPresent(share -> budgets.put(RELATIVE_DEVIATION, share));
        Optional.ofNullable(limit.decibels()).ifPresent(decibels -> budgets.put(SNR, decibels));
        Optional.ofNullable(limit.score()).ifPresent(score -> budgets.put(SCORE, score));
        return new GateRule(include, Map.of(), null, budgets);
    }

    public boolean covers(CaseId id) {
        return Pattern.compile(include).matcher(id.benchmark()).find()
                && params.entrySet().stream()
                        .allMatch(param -> param.getValue().stream()
                                .anyMatch(value -> value.strip()
                                        .equalsIgnoreCase(id.params()
                                                .getOrDefault(param.getKey(), "")
                                                .strip())));
    }

    /** With the cases' own masks, so that it covers the same ones. */
    GateRule masked(UnaryOperator<CaseId> ofTheCases) {
        Map<String, List<String>> masked = new TreeMap<>(params);
        masked.replaceAll((name, values) -> values.stream()
                .map(value -> {
                    String mask = requireNonNull(ofTheCases
                            .apply(new CaseId("", "", 1, Map.of(name, value)))
                            .params()
                            .get(name));
                    return mask.equals(value)
                                    && !Secrets.inParameter(name, value).equals(value)
                            ? Secrets.MASK + " (of no case)"
                            : mask;
                })
                .toList());
        return new GateRule(include, masked, threshold, budgets);
    }

    public AccuracyLimit accuracy() {
        return new AccuracyLimit(
                budgets.get(RELATIVE_DEVIATION), budgets.get(DEVIATION), budgets.get(SNR), budgets.get(SCORE));
    }

    /** The budgets that one figure of one measurement can be held against. */
    public Map<String, Double> ceilings() {
        Map<String, Double> ceilings = new TreeMap<>(budgets);
        ceilings.keySet().removeAll(Set.of(OVERHEAD, DEVIATION, RELATIVE_DEVIATION, SNR, SCORE));
        return ceilings;
    }
}
