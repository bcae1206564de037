package dev.tensormark.cli;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Quantities;
import dev.tensormark.result.Strictness;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Which settings judge a change that edits them: the base's, unless the change's own are stricter or can hide nothing. */
final class SettingsInForce {
    /** These change no verdict. */
    private static final Set<String> OF_THE_CHANGE = Set.of("share", "explain");

    /** Switches that check less when they are on. */
    private static final Set<String> LENIENT = Set.of("only-changed", "no-budgets");

    private SettingsInForce() {}

    /** Whether the base has several modules with benchmarks is asked only if it matters, since that takes a checkout. */
    static SettingsText of(SettingsText base, SettingsText change, BooleanSupplier hasSeveralModules) {
        Map<String, List<String>> values = new LinkedHashMap<>();
        for (String key : SettingsText.KEYS) {
            List<String> chosen =
                    (mayName(key, base, change, hasSeveralModules) ? change.get(key) : choose(key, base, change));
            if (!chosen.isEmpty()) {
                values.put(key, chosen);
            }
        }
        return new SettingsText(base.name(), values);
    }

    /** Another module or jar has other benchmarks, so the change may name one only where the base names none, and has no others to leave out. */
    private static boolean mayName(
            String key, SettingsText base, SettingsText change, BooleanSupplier hasSeveralModules) {
        return RepositorySettings.BUILD.contains(key)
                && !change.get(key).isEmpty()
                && RepositorySettings.BUILD.stream().noneMatch(base.values()::containsKey)
                && !hasSeveralModules.getAsBoolean();
    }

    private static List<String> choose(String key, SettingsText base, SettingsText change) {
        if (key.equals("metric")) {
            return Stream.concat(base.get(key).stream(), change.get(key).stream())
                    .distinct()
                    .toList();
        }
        boolean ofTheChange = OF_THE_CHANGE.contains(key)
                || (key.equals("threshold") && threshold(change) < threshold(base))
                // The Action switches only-changed on where no file has it, so leaving out the base's false would
                // loosen the rule.
                || (LENIENT.contains(key)
                        && !change.isOn(key)
                        && (base.isOn(key) || !change.get(key).isEmpty()))
                || (RepositorySettings.STRICTNESS.contains(key)
                        && strictness(change).compareTo(strictness(base)) <= 0)
                || (key.equals("build-args") && base.get(key).isEmpty());
        return (ofTheChange ? change : base).get(key);
    }

    private static double threshold(SettingsText settings) {
        try {
            return settings.get("threshold").stream()
                    .map(text -> Quantities.threshold("threshold", text))
                    .findFirst()
                    .orElse(ThresholdOptions.USUAL);
        } catch (BadInputException e) {
            throw settings.refusal(String.valueOf(e.getMessage()));
        }
    }

    private static Strictness strictness(SettingsText settings) {
        return settings.isOn("allow-undecided")
                ? Strictness.ALLOW_UNDECIDED
                : settings.isOn("suspects-only") ? Strictness.SUSPECTS_ONLY : Strictness.STRICT;
    }
}
