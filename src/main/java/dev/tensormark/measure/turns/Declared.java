package dev.tensormark.measure.turns;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.agent.Message;
import dev.tensormark.plan.Profile;
import dev.tensormark.result.ForkSettings;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a benchmark's annotations say, or a profile in their place.
 *
 * @param harness the class that JMH generated for it
 * @param members the methods of its group, or 1
 * @param jvmArgs all that its annotations and its build give its forks
 */
public record Declared(String harness, int members, List<String> jvmArgs, Phase warmUp, Phase measurement) {
    /** JMH's defaults for the length of an iteration and for the number of warm-up iterations. */
    private static final Duration USUAL_TIME = Duration.ofSeconds(10);

    private static final int USUAL_WARM_UPS = 5;

    /** The warm-up or the measurement. A value is null if the benchmark does not declare it. */
    public record Phase(@Nullable Integer count, @Nullable Duration time, int batch) {
        static Phase of(Message.Phase phase) {
            return new Phase(phase.count, phase.time, phase.batch);
        }

        Phase with(@Nullable Integer otherCount, @Nullable Duration otherTime) {
            return new Phase(otherCount == null ? count : otherCount, otherTime == null ? time : otherTime, batch);
        }
    }

    static Declared of(Message.Benchmark found) {
        return new Declared(
                found.harness,
                found.members,
                List.copyOf(found.jvmArgs),
                Phase.of(found.warmUp),
                Phase.of(found.measurement));
    }

    /** A copy in which a run's settings replace the annotations. */
    Declared under(ForkSettings run) {
        return new Declared(
                harness,
                members,
                jvmArgs,
                warmUp.with(run.warmupIterations(), Duration.ofMillis(run.warmupMillis())),
                measurement.with(run.iterations(), Duration.ofMillis(run.iterationMillis())));
    }

    public Declared under(List<Profile.Settings> profile) {
        Declared all = this;
        for (Profile.Settings given : profile) {
            all = new Declared(
                    harness,
                    members,
                    jvmArgs,
                    all.warmUp.with(given.warmupIterations(), given.warmupTime()),
                    all.measurement.with(given.iterations(), given.time()));
        }
        return all;
    }

    /** Zero if it declares none, since JMH's default of 50 s says nothing about the benchmark. */
    public Duration warmUpTime() {
        return warmUp.count == null && warmUp.time == null
                ? Duration.ZERO
                : requireNonNullElse(warmUp.time, USUAL_TIME)
                        .multipliedBy(requireNonNullElse(warmUp.count, USUAL_WARM_UPS));
    }

    public Duration iteration() {
        return requireNonNullElse(measurement.time, USUAL_TIME);
    }

    Duration warmUpIteration() {
        return requireNonNullElse(warmUp.time, iteration());
    }

    public int warmUpShots() {
        return requireNonNullElse(warmUp.count, 0);
    }

    public int shots() {
        return Math.max(1, requireNonNullElse(measurement.count, 1));
    }
}
