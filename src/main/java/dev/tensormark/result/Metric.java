package dev.tensormark.result;

import java.util.List;

/**
 * One measured quantity of a case.
 *
 * @param score JMH's score, which may be NaN
 * @param approximate whether the file gives only the score's order of magnitude
 * @param forkMeans the mean of each fork; empty where the file has no raw data
 */
public record Metric(double score, String unit, boolean approximate, List<Double> forkMeans) {
    public Metric {
        forkMeans = List.copyOf(forkMeans);
    }
}
