package dev.tensormark.measure.turns;

import dev.tensormark.measure.FixtureFacts;
import dev.tensormark.result.Histogram;
import dev.tensormark.result.ScoreUnit;
import dev.tensormark.stats.PairedCosts;
import dev.tensormark.stats.Percentiles;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * What one side did in one pair.
 *
 * @param scores those of the measured turns
 * @param warm false if it was timed before it was ready
 * @param restless whether it could not be stopped between its turns, and mostly stayed busy then
 * @param correction the logarithm of its cost with the turns in which -Xbatch held a side up, over that without them
 */
public record ForkResult(
        WarmUp warmUp,
        boolean warm,
        List<Score> scores,
        String printed,
        boolean restless,
        Instant timedFrom,
        double correction) {
    /** One for each iteration, of a group's member or for {@code ""} of the whole benchmark. */
    public List<PairedCosts.Turn> turns(String member) {
        return iterations(scores).stream()
                .map(iteration -> pooled(iteration, member))
                .toList();
    }

    /** For a comparison with a side that reports in another unit. */
    ForkResult withSamplesIn(String unit) {
        String own = unit();
        double factor = ScoreUnit.parse(unit)
                .orElseThrow()
                .fromCost(ScoreUnit.parse(own).orElseThrow().toCost(1));
        return own.equals(unit)
                ? this
                : new ForkResult(
                        warmUp,
                        warm,
                        scores.stream()
                                .map(score -> score.withSamplesTimes(factor))
                                .toList(),
                        printed,
                        restless,
                        timedFrom,
                        correction);
    }

    public double cost(String member) {
        return PairedCosts.Turn.meanCost(turns(member));
    }

    public double[] logCosts() {
        return turns("").stream().mapToDouble(turn -> Math.log(turn.cost())).toArray();
    }

    /** Empty if the JVM does not tell. */
    public OptionalDouble bytesPerOperation() {
        double bytes = scores.stream()
                .mapToDouble(score -> score.bytes() * score.turn().operations())
                .sum();
        return bytes < 0 ? OptionalDouble.empty() : OptionalDouble.of(bytes / operations());
    }

    /** Empty without enough samples. */
    public OptionalDouble percentile(int percent) {
        Histogram.Builder pooled = new Histogram.Builder();
        scores.forEach(score -> score.samples().forEach(pooled::add));
        Histogram calls = pooled.build();
        return calls.total() < Percentiles.samplesNeeded(percent)
                ? OptionalDouble.empty()
                : DoubleStream.of(Percentiles.of(percent, calls.values(), calls.counts()))
                        .filter(time -> time > 0)
                        .findFirst();
    }

    public Map<String, Object> facts() {
        try {
            return FixtureFacts.foundIn(printed);
        } catch (IOException someoneElsesLine) {
            return Map.of();
        }
    }

    public double operations() {
        return scores.stream().mapToDouble(score -> score.turn().operations()).sum();
    }

    /** The least heap that it had in use after a timed turn, which is near what it keeps alive. */
    public long liveBytes() {
        return scores.stream().mapToLong(Score::heapBytes).min().orElse(0);
    }

    public String unit() {
        return scores.get(0).unit();
    }

    /** The methods of its group; none if it is no group. */
    public Set<String> members() {
        return scores.get(0).members().keySet();
    }

    public long calls() {
        return scores.stream().mapToLong(Score::calls).sum();
    }

    public double seconds() {
        return seconds(scores);
    }

    /** Each iteration's value of each {@code @AuxCounters} field. */
    public Stream<Map.Entry<String, Score.Counter>> counters(boolean singleShots) {
        return iterations(scores).stream().flatMap(iteration -> {
            Score last = iteration.get(iteration.size() - 1);
            // JMH sets the whole iteration's count against its last turn's time.
            double turns = singleShots ? 1 : seconds(iteration) / last.seconds();
            return last.counters().entrySet().stream().map(named -> {
                Score.Counter counter = named.getValue();
                return Map.entry(
                        named.getKey(),
                        ScoreUnit.parse(counter.unit())
                                .map(unit -> new Score.Counter(
                                        unit.isRate() ? counter.score() / turns : counter.score() * turns,
                                        counter.unit()))
                                .orElse(new Score.Counter(counter.score(), counter.unit() + "/iteration")));
            });
        });
    }

    /** The turns of each iteration that was closed. */
    static List<List<Score>> iterations(List<Score> scores) {
        List<List<Score>> whole = new ArrayList<>();
        int from = 0;
        for (int i = 0; i < scores.size(); i++) {
            if (scores.get(i).closes()) {
                whole.add(scores.subList(from, i + 1));
                from = i + 1;
            }
        }
        return whole;
    }

    static PairedCosts.Turn pooled(List<Score> scores, String member) {
        if (scores.size() == 1) {
            double cost = costOf(scores.get(0), member);
            return new PairedCosts.Turn(cost, scores.get(0).seconds() / cost);
        }
        double operations = scores.stream()
                .mapToDouble(score -> score.seconds() / costOf(score, member))
                .sum();
        return new PairedCosts.Turn(seconds(scores) / operations, operations);
    }

    private static double costOf(Score score, String member) {
        return score.members().getOrDefault(member, score.turn().cost());
    }

    private static double seconds(List<Score> scores) {
        return scores.stream().mapToDouble(Score::seconds).sum();
    }
}
