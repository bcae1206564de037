package dev.tensormark.gate;

import dev.tensormark.result.GateRule;
import dev.tensormark.stats.Risk;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The thresholds, metrics and acceptances that the user gave outside a profile.
 *
 * @param threshold for a case that no rule gives one; 0.05 for 5%
 * @param rules thresholds for single cases, which win over a profile's
 * @param proposed the same as the change under test has them, which count only where they are stricter
 * @param metrics what gets a verdict besides the mean
 * @param warnings what a reader should know of where these terms came from
 */
public record Terms(
        double threshold,
        List<GateRule> rules,
        List<GateRule> proposed,
        Set<ExtraMetric> metrics,
        List<Acceptance> accepted,
        List<String> warnings) {
    public Terms(
            double threshold,
            List<GateRule> rules,
            Set<ExtraMetric> metrics,
            List<Acceptance> accepted,
            List<String> warnings) {
        this(threshold, rules, List.of(), metrics, accepted, warnings);
    }

    public static Terms of(double threshold, Set<ExtraMetric> metrics) {
        return new Terms(threshold, List.of(), metrics, List.of(), List.of());
    }

    /** For a single verdict, under these terms and a profile's rules. */
    public Judge judge(List<GateRule> ofAProfile) {
        return judge(ofAProfile, List.of());
    }

    /** The same where the change under test has another version of the profile. */
    public Judge judge(List<GateRule> ofTheBase, List<GateRule> ofTheChange) {
        return new Judge(
                new Policy(
                        threshold,
                        Stream.concat(ofTheBase.stream(), rules.stream()).toList(),
                        Stream.of(ofTheChange, rules, proposed)
                                .flatMap(List::stream)
                                .toList()),
                this,
                Risk.ofOneCaseIn(1));
    }
}
