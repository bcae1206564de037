package dev.tensormark.gate;

import dev.tensormark.stats.Risk;
import java.util.Map;

/**
 * The thresholds and the risk for one case.
 *
 * @param threshold for its mean; 0.05 for 5%
 * @param metrics the threshold of each extra metric that gets a verdict
 * @param risk of a false alarm, for each of its verdicts
 */
public record Criteria(double threshold, Map<ExtraMetric, Double> metrics, Risk risk) {

    public boolean judgesTails() {
        return metrics.keySet().stream().anyMatch(ExtraMetric::isATail);
    }
}
