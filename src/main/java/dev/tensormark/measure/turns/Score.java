package dev.tensormark.measure.turns;

import dev.tensormark.agent.Message;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.ScoreUnit;
import dev.tensormark.stats.PairedCosts;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * One turn as the fork measured it.
 *
 * @param seconds how long its calls ran
 * @param compileMillis from the fork's start
 * @param closes whether an iteration ended with it, as one does with every turn of a fork that is not spliced
 * @param unevenness 1 if threads that do the same work had the same speed, and else more
 * @param members the costs of a group's methods
 * @param counters the {@code @AuxCounters}, which count from the iteration's start
 * @param bytes allocated for each operation; negative if the JVM does not tell
 * @param samples how many calls took each time, if the fork takes samples
 */
public record Score(
        PairedCosts.Turn turn,
        String unit,
        double seconds,
        long calls,
        long compileMillis,
        boolean closes,
        boolean last,
        double unevenness,
        Map<String, Double> members,
        Map<String, Counter> counters,
        double bytes,
        Paused paused,
        Map<Double, Long> samples) {
    /** The score for one call of a batch with so many calls. */
    Score dividedBy(int parts) {
        return parts == 1 ? this : scaled(parts, 1, 1, 1.0 / parts);
    }

    Score withSamplesTimes(double factor) {
        return scaled(1, 1, 1, factor);
    }

    Score withCostTimes(double factor) {
        return scaled(1, 1, factor, 1);
    }

    /** The score if the same calls had taken this long. */
    Score taking(double otherSeconds) {
        return otherSeconds == seconds ? this : scaled(1, otherSeconds / seconds, otherSeconds / seconds, 1);
    }

    private Score scaled(int parts, double factorOfTime, double factorOfCost, double factorOfSamples) {
        Map<String, Double> costs = new TreeMap<>(members);
        costs.replaceAll((member, cost) -> cost * factorOfCost / parts);
        Map<Double, Long> times = new HashMap<>();
        samples.forEach((time, count) -> times.merge(time * factorOfSamples, count, Long::sum));
        return new Score(
                new PairedCosts.Turn(turn.cost() * factorOfCost / parts, turn.operations() * parts),
                unit,
                seconds * factorOfTime,
                calls,
                compileMillis,
                closes,
                last,
                unevenness,
                costs,
                counters,
                bytes / parts,
                paused,
                times);
    }

    /**
     * The seconds for which the collector stopped the fork since the turn before and in this one, and the heap's size after that.
     *
     * @param kernelShare of the fork's processor time over both; 0 if the system does not tell
     */
    public record Paused(double before, double inTurn, long heapSize, double kernelShare) {}

    public record Counter(double score, String unit) {}

    static Score of(Message.TurnTaken taken, CaseId id, String role) throws SideFailure {
        Map<String, Double> members = new TreeMap<>();
        for (Map.Entry<String, Double> member : taken.members.entrySet()) {
            members.put(member.getKey(), cost(member.getValue(), taken.unit, role));
        }
        Map<String, Counter> counters = new TreeMap<>();
        taken.counters.forEach(
                (name, counter) -> counters.put(name, new Counter(counter.getKey(), counter.getValue())));
        double cost = cost(taken.score, taken.unit, role);
        double operations = Math.max(1, taken.operations);
        // A rate is that of all threads together. A time is the mean of the threads', which the slow ones pull up.
        double seconds = switch (id.mode()) {
            case "thrpt" -> cost * operations;
            case "avgt" -> cost * operations / id.threads() / taken.unevennessOfAll;
            default -> cost * operations / id.threads();
        };
        return new Score(
                new PairedCosts.Turn(cost, operations),
                taken.unit,
                seconds,
                Math.max(1, taken.calls),
                taken.compileMillis,
                taken.closesIteration,
                taken.last,
                taken.unevenness,
                members,
                counters,
                taken.bytes,
                new Paused(taken.pausedMillisBefore / 1e3, taken.pausedMillis / 1e3, taken.heapSize, taken.kernelShare),
                taken.samples);
    }

    private static double cost(double score, String unit, String role) throws SideFailure {
        double cost = ScoreUnit.parse(unit).map(scale -> scale.toCost(score)).orElse(Double.NaN);
        if (!(cost > 0 && Double.isFinite(cost))) {
            throw new SideFailure(role, "scored " + score + " " + unit + " in an iteration, which is no time.");
        }
        return cost;
    }
}
