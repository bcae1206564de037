package dev.tensormark.lockstep;

import dev.tensormark.lockstep.Player.Score;
import dev.tensormark.result.ScoreUnit;
import dev.tensormark.stats.PairedCosts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What one side did in one pair.
 *
 * @param scores those of the measured turns
 * @param warm false if it was timed before it was ready
 * @param restless whether it mostly stayed busy after its turns
 */
record Half(WarmUp warmUp, boolean warm, List<Score> scores, String printed, boolean restless) {
    /** One for each iteration, of a group's member or for {@code ""} of the whole benchmark. */
    List<PairedCosts.Turn> turns(String member) {
        return iterations(scores).stream().map(one -> pooled(one, member)).toList();
    }

    double cost(String member) {
        return PairedCosts.Turn.meanCost(turns(member));
    }

    double[] logCosts() {
        return turns("").stream().mapToDouble(turn -> Math.log(turn.cost())).toArray();
    }

    long calls() {
        return scores.stream().mapToLong(Score::calls).sum();
    }

    double seconds() {
        return seconds(scores);
    }

    /** Each iteration's value of each {@code @AuxCounters} field. */
    Stream<Map.Entry<String, Player.Counter>> counters(boolean singleShots) {
        return iterations(scores).stream().flatMap(iteration -> {
            Score last = iteration.get(iteration.size() - 1);
            // JMH sets the whole iteration's count against its last turn's time.
            double turns = singleShots ? 1 : seconds(iteration) / last.seconds();
            return last.counters().entrySet().stream().map(named -> {
                Player.Counter counter = named.getValue();
                return Map.entry(
                        named.getKey(),
                        ScoreUnit.parse(counter.unit())
                                .map(unit -> new Player.Counter(
                                        unit.isRate() ? counter.score() / turns : counter.score() * turns,
                                        counter.unit()))
                                .orElse(new Player.Counter(counter.score(), counter.unit() + "/iteration")));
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
