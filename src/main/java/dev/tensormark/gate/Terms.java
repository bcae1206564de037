package dev.tensormark.gate;

import dev.tensormark.result.GateRule;
import dev.tensormark.stats.Risk;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the user holds a comparison to, beside any profile.
 *
 * @param threshold for a case that no rule gives one; 0.05 for 5%
 * @param rules thresholds for single cases, which win over a profile's
 * @param metrics what gets a verdict besides the mean
 * @param warnings what a reader should know of where these terms came from
 */
public record Terms(
        double threshold,
        List<GateRule> rules,
        Set<ExtraMetric> metrics,
        List<Acceptance> accepted,
        List<String> warnings) {
    public static Terms of(double threshold, Set<ExtraMetric> metrics) {
        return new Terms(threshold, List.of(), metrics, List.of(), List.of());
    }

    /** For a single verdict, under these terms and a profile's rules. */
    public Judge judge(List<GateRule> ofAProfile) {
        return new Judge(
                new Policy(
                        threshold,
                        Stream.concat(ofAProfile.stream(), rules.stream()).toList()),
                this,
                Risk.ofOneCaseIn(1));
    }
}
