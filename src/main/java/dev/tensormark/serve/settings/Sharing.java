package dev.tensormark.serve.settings;

import java.time.Duration;

/**
 * How a model serves many threads.
 *
 * @param streams copies of the model that run at once
 * @param besideOthers whether other models use the same cores
 * @param delay how long a request may wait for others to fill its batch
 * @param queue how many requests may wait
 * @param tolerance how far the others in its batch may move a request's answer, as a share of the answer's size
 */
public record Sharing(int streams, boolean besideOthers, Duration delay, int queue, double tolerance) {
    public boolean sharesCores() {
        return streams > 1 || besideOthers;
    }
}
