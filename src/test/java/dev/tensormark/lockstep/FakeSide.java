package dev.tensormark.lockstep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.plan.Listed;
import dev.tensormark.result.CaseId;
import dev.tensormark.stats.PairedCosts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleUnaryOperator;

/** A side with no process. Its calls take made-up time on a clock that it shares with the other side. */
final class FakeSide implements Player {
    /** Every turn, as its side's name, in the order in which they began. */
    final List<String> turns;

    final List<Listed> listed = new ArrayList<>(List.of(benchmark("first"), benchmark("second")));

    /** Seconds for a call, from the seconds that its fork has run. */
    DoubleUnaryOperator cost = age -> 1e-4;

    /** The compiler works all the time until a fork is so many seconds old. */
    double compilesFor;

    boolean restless;
    String failsIn = "";
    int forks;
    int closed;

    private final String name;
    private final AtomicLong clock;
    private final Random noise;
    private String method;
    private double age;
    private double speed;
    private double length;
    private double nextLength;
    private int turnsLeft;

    FakeSide(String name, AtomicLong clock, List<String> turns) {
        this.name = name;
        this.clock = clock;
        this.turns = turns;
        noise = new Random(name.hashCode());
    }

    static Listed benchmark(String method) {
        return new Listed("a.B." + method, "avgt", 1, Map.of());
    }

    @Override
    public List<Listed> awaitList() {
        return listed;
    }

    @Override
    public void startFork(CaseId id, List<String> profileJvmArgs) {
        assertThat(turnsLeft).as("the last fork has ended").isLessThanOrEqualTo(0);
        method = id.method();
        forks++;
        age = 0;
        speed = 1 + 0.005 * noise.nextGaussian();
        nextLength = 0.02;
        turnsLeft = Integer.MAX_VALUE;
    }

    @Override
    public void awaitFork() {
        clock.addAndGet(200_000_000);
    }

    @Override
    public void go(Duration later, boolean nextIsLast) {
        assertThat(turnsLeft--).isPositive();
        turns.add(name);
        length = nextLength;
        nextLength = later.toNanos() / 1e9;
        turnsLeft = nextIsLast ? 1 : turnsLeft;
    }

    @Override
    public Score awaitScore() throws SideFailure {
        if (method.equals(failsIn)) {
            throw new SideFailure(name, "failed: boom");
        }
        double call = cost.applyAsDouble(age) * speed;
        long calls = (long) Math.ceil(length / call);
        age += calls * call;
        clock.addAndGet((long) (calls * call * 1e9));
        return new Score(
                new PairedCosts.Turn(call, (double) calls), "us/op", calls, (long) (1e3 * Math.min(age, compilesFor)));
    }

    @Override
    public boolean awaitQuiet(Duration limit) {
        return !restless;
    }

    @Override
    public String awaitEnd() {
        assertThat(turnsLeft).as("it was told of its last turn").isZero();
        return "";
    }

    @Override
    public void close() {
        closed++;
        turnsLeft = 0;
    }
}
