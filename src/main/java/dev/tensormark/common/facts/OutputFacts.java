package dev.tensormark.common.facts;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.Values;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How one output of a model compares with the reference's, over all calls. A run stores each part as the fact {@code PART:NAME}.
 * The errors are null where it could not be compared value by value.
 *
 * @param name empty for all outputs together, in a run that stored no more
 * @param compared null in a run that stored only the errors
 * @param maxError the largest difference
 * @param maxRelativeError the largest difference as a share of its own part of the output
 * @param maxErrorApartFromTies that share without the rows that a tie brought in, for which the reference has no values
 * @param minSnrDb null if the two are the same
 * @param maxOwnSpread by what share ONNX Runtime's graph optimization moves the reference's output, if that was measured
 * @param example where it is furthest off
 */
public record OutputFacts(
        String name,
        @Nullable Kind compared,
        @Nullable Double maxError,
        @Nullable Double maxRelativeError,
        @Nullable Double maxErrorApartFromTies,
        @Nullable Double minSnrDb,
        @Nullable Double minScore,
        @Nullable Cause cause,
        @Nullable Double maxOwnSpread,
        @Nullable String example) {
    /** The ratio of signal to noise of an exact output, since JSON has no infinity. */
    public static final double MOST_DECIBELS = 999;

    /** What came of the comparison. Of several, over the calls, the later constant counts. */
    public enum Kind {
        EMPTY,
        NUMBERS,
        /** Equal labels, but for ties. The errors are those between the reference's scores of the two choices. */
        LABELS,
        NO_REFERENCE,
        UNREADABLE,
        OTHER_LABELS,
        OTHER_MASK,
        OTHER_SHAPE,
        RANDOM,
        NOW_RANDOM,
        MISSING,
        NAN;

        /** Whether no tolerance, score or acceptance can make up for it. */
        public boolean isBroken() {
            return compareTo(NOW_RANDOM) >= 0;
        }

        @Override
        public String toString() {
            return Values.fold(name()).replace('_', '-');
        }
    }

    /** Where a difference comes from. */
    public enum Cause {
        FILE,
        SETTINGS;

        @Override
        public String toString() {
            return Values.fold(name());
        }
    }

    public static OutputFacts blank(String name, Kind kind) {
        return new OutputFacts(name, kind, null, null, null, null, null, null, null, null);
    }

    /** Each output that the facts name. */
    public static List<OutputFacts> allIn(Map<String, Object> stored) {
        Map<String, Map<String, Object>> byName = new LinkedHashMap<>();
        stored.forEach((key, value) -> {
            String[] parts = key.split(":", 2);
            if (parts.length == 2) {
                byName.computeIfAbsent(parts[1], name -> new HashMap<>(Map.of("name", name)))
                        .putIfAbsent(parts[0], value);
            }
        });
        return byName.values().stream()
                .map(parts -> Facts.read(parts, OutputFacts.class))
                .toList();
    }

    /** As {@link #allIn}, but from the figures for the whole model where a run did not store how each output was compared. */
    static List<OutputFacts> toJudge(Map<String, Object> stored) {
        List<OutputFacts> each = allIn(stored);
        if (!each.isEmpty() && each.stream().allMatch(output -> output.compared != null)) {
            return each;
        }
        InferenceFacts all = InferenceFacts.of(stored);
        Kind kind = all.output() == OutputFinding.NAN
                ? Kind.NAN
                : all.maxDeviation() != null || all.maxRelativeDeviation() != null
                        ? Kind.NUMBERS
                        : all.output() == OutputFinding.DIFFERS ? Kind.OTHER_SHAPE : Kind.NO_REFERENCE;
        OutputFacts whole = new OutputFacts(
                "",
                kind,
                all.maxDeviation(),
                all.maxRelativeDeviation(),
                null,
                all.minSnrDb(),
                all.minScore(),
                null,
                null,
                null);
        return kind == Kind.NUMBERS && all.outputNote() != null
                ? List.of(whole, blank("", Kind.NO_REFERENCE).scored(all.minScore()))
                : List.of(whole);
    }

    public Map<String, Object> toMap() {
        Map<String, Object> parts = Facts.toMap(this);
        parts.remove("name");
        Map<String, Object> stored = new LinkedHashMap<>();
        parts.forEach((part, value) -> stored.put(part + ":" + name, value));
        return stored;
    }

    public OutputFacts scored(@Nullable Double score) {
        return new OutputFacts(
                name,
                compared,
                maxError,
                maxRelativeError,
                maxErrorApartFromTies,
                minSnrDb,
                score,
                cause,
                maxOwnSpread,
                example);
    }

    public OutputFacts causedBy(@Nullable Cause found, @Nullable Double ownSpread) {
        return new OutputFacts(
                name,
                compared,
                maxError,
                maxRelativeError,
                maxErrorApartFromTies,
                minSnrDb,
                minScore,
                found,
                ownSpread,
                example);
    }

    /** Whether it was compared, and is further off than this share. */
    public boolean differsByMoreThan(double share) {
        return compared == Kind.OTHER_LABELS
                || compared == Kind.OTHER_MASK
                || compared == Kind.OTHER_SHAPE
                || (maxRelativeError != null && maxRelativeError > share);
    }

    /** Whether the errors say all that was found. */
    public boolean isMeasured() {
        return maxError != null && compared != Kind.OTHER_LABELS;
    }

    /** For a table: what the figures leave unsaid, or nothing. */
    public String remark() {
        return isMeasured() ? "" : found();
    }

    public String error() {
        return maxError == null ? "" : maxError == 0 ? "0" : String.format(Locale.ROOT, "%.1e", maxError);
    }

    public String share() {
        return maxRelativeError == null ? "" : AccuracyLimit.plain(100 * maxRelativeError, 2) + "%";
    }

    public String snr() {
        return minSnrDb != null
                ? String.format(Locale.ROOT, "%.1f", minSnrDb)
                : Objects.equals(maxError, 0.0) ? "exact" : "";
    }

    /** The start of a sentence about it. */
    public String subject() {
        return name.isEmpty() ? "An output" : "The output '" + name + "'";
    }

    /** What was found, worded to follow {@link #subject}. */
    public String found() {
        boolean same = Objects.equals(maxError, 0.0);
        String where = example == null ? "" : " (" + example + ")";
        return switch (requireNonNullElse(compared, Kind.NUMBERS)) {
            case NUMBERS ->
                same
                        ? "is the same as the reference's"
                        : maxRelativeError == null
                                ? "is off by up to " + error()
                                : "is off by " + share() + " of "
                                        + (example == null ? "its largest value" : "its scale at " + example);
            case LABELS ->
                same
                        ? "has the same labels or tied ones"
                        : "has swapped labels, whose scores in the reference are " + share() + " apart" + where;
            case OTHER_LABELS -> "has other labels" + where;
            case OTHER_MASK -> "has masked or infinite values in other places than the reference" + where;
            case OTHER_SHAPE -> "has another shape, type or keys than the reference's" + where;
            case NAN -> "holds NaN";
            case MISSING -> "of the reference is missing";
            case NOW_RANDOM -> "is random, and the reference's is not";
            case RANDOM -> "is random";
            case EMPTY -> "is empty";
            case UNREADABLE -> "has a type that cannot be read";
            case NO_REFERENCE -> "has no reference to compare with";
        };
    }
}
