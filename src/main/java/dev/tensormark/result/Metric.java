package dev.tensormark.result;

import java.util.List;

/**
 * One measured quantity of a case.
 *
 * @param score JMH's score, which may be NaN
 * @param forkMeans the mean of each fork; empty where the file has no raw data
 */
public record Metric(double score, String unit, List<Double> forkMeans) {
    public Metric {
        forkMeans = List.copyOf(forkMeans);
    }
}
