package dev.tensormark.suite.capacity;

import dev.tensormark.measure.TaskFork;
import dev.tensormark.workload.inference.RequestServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The messages that ask a fork to serve requests through a shared model. */
final class RateTasks {
    private static final Duration SECOND = Duration.ofSeconds(1);

    private RateTasks() {}

    /** The reply has the seconds that one request takes of a model that is kept busy. */
    record Probe(Map<String, String> params) implements TaskFork.Task<CameraForks.Probe> {
        @Override
        public CameraForks.Probe run() {
            try (RequestServer server = RequestServer.start(params)) {
                return new CameraForks.Probe(
                        1 / server.mostPerSecond(SECOND.multipliedBy(2)), new TreeMap<>(server.facts()));
            }
        }
    }

    /** Halves the range of rates a few times, in short runs. The reply has every one of those runs. */
    record Bisect(Map<String, String> params, Duration budget) implements TaskFork.Task<List<RateTrial>> {
        private static final int STEPS = 5;
        private static final int SECONDS = 3;
        private static final int FEWEST_REQUESTS = 30;

        @Override
        public List<RateTrial> run() {
            try (RequestServer server = RequestServer.start(params)) {
                double most = server.mostPerSecond(SECOND);
                List<RateTrial> trials = new ArrayList<>();
                double rate = most / 2;
                for (int step = 1; step <= STEPS; step++) {
                    int requests = (int) Math.max(FEWEST_REQUESTS, SECONDS * rate);
                    RateTrial trial = RateTrial.of(rate, server.pace(rate, requests, budget, step), most);
                    trials.add(trial);
                    rate += (trial.percentile(99) <= budget.toNanos() / 1e6 ? 1 : -1) * most / (2 << step);
                }
                return trials;
            }
        }
    }

    record Pace(Map<String, String> params, double rate, int requests, Duration budget, long seed)
            implements TaskFork.Task<RateTrial> {
        @Override
        public RateTrial run() {
            try (RequestServer server = RequestServer.start(params)) {
                return RateTrial.of(rate, server.pace(rate, requests, budget, seed), server.mostPerSecond(SECOND));
            }
        }
    }
}
