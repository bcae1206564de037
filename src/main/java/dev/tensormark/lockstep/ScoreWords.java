package dev.tensormark.lockstep;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.ScoreUnit;
import dev.tensormark.stats.PairedCosts;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads the messages of {@link Wire} that hold numbers. */
final class ScoreWords {
    private static final int FIRST_SECONDARY = 11;

    private ScoreWords() {}

    static Declared declared(List<String> words) {
        return new Declared(
                words.get(1), Integer.parseInt(words.get(2)), phase(words.subList(3, 6)), phase(words.subList(6, 9)));
    }

    static Player.Score read(List<String> words, List<String> sampleWords, CaseId id, String role) throws SideFailure {
        Map<String, Double> members = new TreeMap<>();
        Map<String, Player.Counter> counters = new TreeMap<>();
        for (int i = FIRST_SECONDARY; i < words.size(); i += 4) {
            if (Boolean.parseBoolean(words.get(i + 1))) {
                members.put(words.get(i), cost(words.get(i + 2), words.get(i + 3), role));
            } else {
                counters.put(words.get(i), new Player.Counter(Double.parseDouble(words.get(i + 2)), words.get(i + 3)));
            }
        }
        Map<Double, Long> samples = new HashMap<>();
        for (int i = 1; i < sampleWords.size(); i += 2) {
            samples.merge(Double.valueOf(sampleWords.get(i)), Long.valueOf(sampleWords.get(i + 1)), Long::sum);
        }
        double cost = cost(words.get(1), words.get(2), role);
        double operations = Math.max(1, Long.parseLong(words.get(3)));
        double unevenness = Double.parseDouble(words.get(8));
        // A rate is that of all threads together. A time is the mean of the threads', which the slow ones pull up.
        double seconds = switch (id.mode()) {
            case "thrpt" -> cost * operations;
            case "avgt" -> cost * operations / id.threads() / Double.parseDouble(words.get(9));
            default -> cost * operations / id.threads();
        };
        return new Player.Score(
                new PairedCosts.Turn(cost, operations),
                words.get(2),
                seconds,
                Math.max(1, Long.parseLong(words.get(4))),
                Long.parseLong(words.get(5)),
                Boolean.parseBoolean(words.get(6)),
                Boolean.parseBoolean(words.get(7)),
                unevenness,
                members,
                counters,
                Double.parseDouble(words.get(10)),
                samples);
    }

    private static Declared.Phase phase(List<String> words) {
        int count = Integer.parseInt(words.get(0));
        long nanos = Long.parseLong(words.get(1));
        return new Declared.Phase(
                count < 0 ? null : count,
                nanos <= 0 ? null : Duration.ofNanos(nanos),
                Math.max(1, Integer.parseInt(words.get(2))));
    }

    private static double cost(String score, String unit, String role) throws SideFailure {
        double cost = ScoreUnit.parse(unit)
                .map(scale -> scale.toCost(Double.parseDouble(score)))
                .orElse(Double.NaN);
        if (!(cost > 0 && Double.isFinite(cost))) {
            throw new SideFailure(role, "scored " + score + " " + unit + " in a turn, which is no time.");
        }
        return cost;
    }
}
