package dev.tensormark.measure;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.ForkSettings;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * One fork whose fixture alternates several values of a parameter itself, and times each value's part of every shot. It
 * is for rivals that differ by less than two JVMs do.
 */
public final class SharedFork {
    private static final String OPTION = JmhResults.TURN_OPTIONS + "shared";
    private static final String FACT = "sharedShots";

    private SharedFork() {}

    /** In a fork: the values to alternate, or none if it serves one case. */
    public static List<String> values() {
        return List.of(StringUtils.split(System.getProperty(OPTION.substring("-D".length()), ""), ','));
    }

    /** In a fork, at its end: for every shot, the nanoseconds that each value took. */
    public static void publish(List<long[]> shots) {
        FixtureFacts.publish(Map.of(FACT, shots));
    }

    /** The outcome for each case. They differ only in the parameter, and have the same settings. */
    public static List<ForkOutcome> launch(ForkLauncher launcher, List<CaseRecord> cases, String parameter)
            throws IOException {
        ForkSettings own = cases.get(0).settings();
        String values = cases.stream().map(one -> one.params().get(parameter)).collect(joining(","));
        ForkOutcome outcome = launcher.launch(CaseRecord.pending(
                cases.get(0).id(),
                new ForkSettings(
                        1,
                        own.warmupIterations(),
                        0,
                        own.iterations(),
                        0,
                        own.timeoutMillis() * cases.size(),
                        List.of(),
                        Stream.concat(own.jvmArgs().stream(), Stream.of(OPTION + "=" + values))
                                .toList(),
                        List.of(),
                        0)));
        if (!(outcome instanceof ForkOutcome.Measured measured)) {
            return Collections.nCopies(cases.size(), outcome);
        }
        Map<String, Object> facts = new TreeMap<>(measured.facts());
        List<long[]> shots = List.of(FixtureFacts.as(long[][].class, requireNonNull(facts.remove(FACT))));
        return IntStream.range(0, cases.size())
                .<ForkOutcome>mapToObj(i -> new ForkOutcome.Measured(
                        JmhResults.ofShots(
                                measured.result(),
                                shots.stream().skip(own.warmupIterations()).mapToLong(shot -> shot[i])),
                        facts,
                        measured.load()))
                .toList();
    }
}
