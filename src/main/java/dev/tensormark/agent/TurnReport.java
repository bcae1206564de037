package dev.tensormark.agent;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;

/** Puts one turn's result into the words of {@link Wire#SCORE}. */
final class TurnReport {
    /** Set for a sample-mode benchmark, whose score is the mean of all threads' calls together. */
    static final String BY_CALLS = "tensormark.lockstep.byCalls";

    private TurnReport() {}

    static List<String> samples(IterationResult result) {
        List<String> words = new ArrayList<>(Collections.singletonList(Wire.SAMPLES));
        result.getPrimaryResult()
                .getStatistics()
                .getRawData()
                .forEachRemaining(sample -> Collections.addAll(
                        words, sample.getKey().toString(), sample.getValue().toString()));
        return words;
    }

    @SuppressWarnings("rawtypes") // As JMH returns them.
    static List<String> of(
            BenchmarkParams benchmark,
            IterationParams iteration,
            IterationResult result,
            boolean closes,
            boolean last,
            long allocated) {
        Collection<String> members =
                benchmark.getThreadGroups().length > 1 ? benchmark.getThreadGroupLabels() : Collections.emptyList();
        double unevenness = members.isEmpty() ? unevenness(result.getRawPrimaryResults()) : 1;
        List<String> others = new ArrayList<>();
        for (Map.Entry<String, Result> other : result.getSecondaryResults().entrySet()) {
            Collection<Result> threads = result.getRawSecondaryResults().get(other.getKey());
            boolean member = members.contains(other.getKey());
            unevenness = Math.max(unevenness, member ? unevenness(threads) : 1);
            Collections.addAll(
                    others,
                    other.getKey(),
                    String.valueOf(member),
                    String.valueOf(
                            member
                                    ? score(other.getValue(), threads)
                                    : other.getValue().getScore()),
                    other.getValue().getScoreUnit());
        }
        long operations = result.getMetadata().getMeasuredOps();
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        List<String> words = new ArrayList<>(Arrays.asList(
                Wire.SCORE,
                String.valueOf(score(result.getPrimaryResult(), result.getRawPrimaryResults())),
                result.getPrimaryResult().getScoreUnit(),
                String.valueOf(operations),
                String.valueOf(operations * iteration.getBatchSize() / benchmark.getOpsPerInvocation()),
                String.valueOf(compiler == null ? 0 : compiler.getTotalCompilationTime()),
                String.valueOf(closes),
                String.valueOf(last),
                String.valueOf(unevenness),
                String.valueOf(unevenness(result.getRawPrimaryResults())),
                String.valueOf(
                        allocated < 0
                                ? -1
                                : (double) allocated
                                        / Math.max(1, result.getMetadata().getAllOps()))));
        words.addAll(others);
        return words;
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
