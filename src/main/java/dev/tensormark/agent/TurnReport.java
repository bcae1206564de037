package dev.tensormark.agent;

import java.util.AbstractMap;
import java.util.Collection;
import java.util.Collections;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;

/** Makes a message of JMH's result for one turn. */
final class TurnReport {
    /** Set for a sample-mode benchmark, whose score is the mean of all threads' calls together. */
    static final String BY_CALLS = "tensormark.lockstep.byCalls";

    static final String TAKE_SAMPLES = "tensormark.lockstep.samples";

    private TurnReport() {}

    @SuppressWarnings("rawtypes") // As JMH returns them.
    static Message.TurnTaken of(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result, long allocated) {
        Message.TurnTaken turn = new Message.TurnTaken();
        Collection<String> members =
                benchmark.getThreadGroups().length > 1 ? benchmark.getThreadGroupLabels() : Collections.emptyList();
        turn.unevennessOfAll = unevenness(result.getRawPrimaryResults());
        turn.unevenness = members.isEmpty() ? turn.unevennessOfAll : 1;
        result.getSecondaryResults().forEach((name, other) -> {
            if (members.contains(name)) {
                Collection<Result> threads = result.getRawSecondaryResults().get(name);
                turn.unevenness = Math.max(turn.unevenness, unevenness(threads));
                turn.members.put(name, score(other, threads));
            } else {
                turn.counters.put(name, new AbstractMap.SimpleEntry<>(other.getScore(), other.getScoreUnit()));
            }
        });
        if (Boolean.getBoolean(TAKE_SAMPLES)) {
            result.getPrimaryResult()
                    .getStatistics()
                    .getRawData()
                    .forEachRemaining(sample -> turn.samples.merge(sample.getKey(), sample.getValue(), Long::sum));
        }
        turn.score = score(result.getPrimaryResult(), result.getRawPrimaryResults());
        turn.unit = result.getPrimaryResult().getScoreUnit();
        turn.operations = result.getMetadata().getMeasuredOps();
        turn.calls = turn.operations * iteration.getBatchSize() / benchmark.getOpsPerInvocation();
        turn.bytes = allocated < 0
                ? -1
                : (double) allocated / Math.max(1, result.getMetadata().getAllOps());
        return turn;
    }

    @SuppressWarnings("rawtypes")
    private static double score(Result<?> pooled, Collection<Result> threads) {
        return pooled.getScore() / (Boolean.getBoolean(BY_CALLS) ? unevenness(threads) : 1);
    }

    /** The mean of the threads' scores over their harmonic mean: 1 if they are all alike. */
    @SuppressWarnings("rawtypes")
    private static double unevenness(Collection<Result> threads) {
        double sum = 0;
        double inverses = 0;
        for (Result<?> thread : threads) {
            sum += thread.getScore();
            inverses += 1 / thread.getScore();
        }
        return threads.size() < 2 ? 1 : sum * inverses / threads.size() / threads.size();
    }
}
