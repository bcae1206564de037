package dev.tensormark.measure.turns;

import dev.tensormark.result.Histogram;
import dev.tensormark.result.ScoreUnit;
import dev.tensormark.stats.PairedCosts;
import dev.tensormark.stats.Percentiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * The figures that follow from one fork's log.
 *
 * @param scores those of the timed turns, corrected
 */
public record ForkResult(ForkLog log, WarmUp warmUp, List<Score> scores) {
    /** The samples are converted to the unit, since the two sides of a pair may report in different ones. */
    static ForkResult of(ForkLog log, Set<Correction> corrections, String unit) {
        String own = log.timed().get(0).score().unit();
        double factor = ScoreUnit.parse(unit)
                .orElseThrow()
                .fromCost(ScoreUnit.parse(own).orElseThrow().toCost(1));
        return new ForkResult(
                log,
                WarmUp.of(log.warmUp()),
                Correction.apply(corrections, log).stream()
                        .map(score -> own.equals(unit) ? score : score.withSamplesTimes(factor))
                        .toList());
    }

    /** The cost in each iteration, of one method of a group or, for {@code ""}, of the whole benchmark. */
    public List<PairedCosts.Turn> turns(String member) {
        return iterations(scores).stream()
                .map(iteration -> pooled(iteration, member))
                .toList();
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
        return log.facts();
    }

    /** The compiler's work while the fork was timed. */
    public double compileSeconds() {
        return (scores.get(scores.size() - 1).compileMillis() - warmUp.compileMillis()) / 1e3;
    }

    /** The collector's pauses in and between the timed turns. */
    public double pausedSeconds() {
        return scores.stream()
                .mapToDouble(score -> score.paused().before() + score.paused().inTurn())
                .sum();
    }

    public double operations() {
        return scores.stream().mapToDouble(score -> score.turn().operations()).sum();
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
    private static List<List<Score>> iterations(List<Score> scores) {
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

    private static PairedCosts.Turn pooled(List<Score> scores, String member) {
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
