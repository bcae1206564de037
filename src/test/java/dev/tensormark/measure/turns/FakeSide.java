package dev.tensormark.measure.turns;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.agent.Message;
import dev.tensormark.common.CpuClock;
import dev.tensormark.measure.JvmFlags;
import dev.tensormark.measure.LoadMeter;
import dev.tensormark.plan.Listed;
import dev.tensormark.result.CaseId;
import dev.tensormark.stats.PairedCosts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleSupplier;
import java.util.function.DoubleUnaryOperator;

/** A side with no process. Its calls take made-up time on a clock that it shares with the other side. */
public final class FakeSide implements ForkHost {
    public static final Declared.Phase UNDECLARED = new Declared.Phase(null, null, 1);

    private static final double COLLECTS_EVERY = 0.25;

    /** Every turn, as its side's name, in the order in which they began. */
    public final List<String> turns;

    public final List<Listed> listed = new ArrayList<>(List.of(benchmark("first"), benchmark("second")));

    /** Seconds for a call, from the seconds that its fork has run. */
    public DoubleUnaryOperator cost = age -> 1e-4;

    /** A factor on that from the seconds into the iteration, if it has a fixture that follows iterations. */
    public DoubleUnaryOperator withinIteration;

    /** The compiler works all the time until a fork is so many seconds old. */
    public double compilesFor;

    /** Between one JVM and the next. */
    public double spread = 0.005;

    public Declared.Phase warmUp = UNDECLARED;
    public Declared.Phase measurement = new Declared.Phase(null, Duration.ofSeconds(1), 1);
    public Map<String, Double> members = Map.of();
    public DoubleSupplier unevenness = () -> 1;
    public double bytes;
    public String printed = "";

    /** How many times as long one call in 50 takes, among those that are sampled. */
    public double stall = 1;

    /** Every thousandth call takes as long as so many more. */
    public double everyThousandth;

    /** A factor on the cost of each benchmark method that has one. */
    public Map<String, Double> slower = Map.of();

    public static final JvmFlags HOTSPOT = new JvmFlags(
            Map.of(
                    "AlwaysPreTouch",
                    "false",
                    "CompileThresholdScaling",
                    "1.0",
                    "UseCompiler",
                    "true",
                    "UseInterpreter",
                    "true"),
            Set.of());

    public JvmFlags flags = JvmFlags.NONE;

    /** It is compiled again so often, which stops it for 0.1 s under -Xbatch and else costs a third of that. */
    public double recompilesEvery = Double.MAX_VALUE;

    /** The other side, whose busy threads make this one take three times as long unless they are suspended. */
    public FakeSide rival;

    public boolean canBeSuspended = true;
    public SideFailure.Kind failure = SideFailure.Kind.BROKE;
    public boolean failsOnlyIfSteadied;
    private boolean suspended;
    private boolean steadied;
    private boolean stopsToCompile;
    private double compiled;
    public final List<List<String>> jvmArgs = new ArrayList<>();

    /** How many times as long its calls take while its rival has a turn too. It ages by the work that it does. */
    public double besideItsRival = 1;

    /** The age at which its heap grows, which takes a second. */
    public double heapGrowsAt = Double.MAX_VALUE;

    /** The seconds of each collection, which no turn's time holds. */
    public double pauseBetweenTurns;

    public boolean restless;
    public String failsIn = "";
    public int failuresLeft = Integer.MAX_VALUE;
    public int forks;
    public int closed;

    private final String name;
    private final AtomicLong clock;
    private final Random noise;
    private CaseId id;
    private Message.TakeTurn order;
    private double age;
    private long callsMade;
    private double inIteration;
    private double speed;
    private int turnsLeft;
    private long turnStart;
    private boolean sampling;
    private OptionalLong deadline = OptionalLong.empty();

    public FakeSide(String name, AtomicLong clock, List<String> turns) {
        this.name = name;
        this.clock = clock;
        this.turns = turns;
        noise = new Random(name.hashCode());
    }

    public static Machine machine(int processors, AtomicLong clock) {
        return new Machine(
                processors, clock::get, new LoadMeter(() -> new CpuClock.Reading(0, 0, 0, 0), Map::of, clock::get));
    }

    private Map<Double, Long> tail(double call) {
        return Map.of(1e6 * call, 196L, 1e6 * call * stall * 1.001, 4L);
    }

    @Override
    public void stopAt(OptionalLong time) {
        deadline = time;
    }

    public static Listed benchmark(String method) {
        return new Listed("a.B." + method, "avgt", 1, Map.of());
    }

    @Override
    public List<Listed> awaitList() {
        return listed;
    }

    @Override
    public Declared declared(CaseId id) {
        return new Declared("", Math.max(1, members.size()), List.of(), warmUp, measurement);
    }

    @Override
    public JvmFlags flags(CaseId id, List<String> options) {
        return flags;
    }

    @Override
    public boolean splice(CaseId id) {
        return withinIteration != null;
    }

    @Override
    public void startFork(ForkSpec spec, int turnsInAll) {
        assertThat(turnsLeft).as("the last fork has ended").isZero();
        id = spec.id();
        sampling = spec.takesSamples();
        forks++;
        jvmArgs.add(spec.jvmArgs());
        age = 0;
        callsMade = 0;
        compiled = 0;
        steadied = spec.jvmArgs().contains("-Xbatch");
        stopsToCompile = steadied;
        inIteration = 0;
        speed = Math.exp(spread * noise.nextGaussian());
        turnsLeft = turnsInAll > 0 ? turnsInAll : Integer.MAX_VALUE;
    }

    @Override
    public void awaitFork() {
        clock.addAndGet(200_000_000);
    }

    @Override
    public void go(Message.TakeTurn order) {
        assertThat(turnsLeft--).isPositive();
        turns.add(name);
        suspended = false;
        this.order = order;
        stopsToCompile &= !order.compileInBackground;
        turnStart = clock.get();
    }

    @Override
    public Score awaitScore() throws SideFailure {
        if (id.method().equals(failsIn) && (steadied || !failsOnlyIfSteadied) && failuresLeft-- > 0) {
            throw new SideFailure(name, "failed: boom", failure);
        }
        if (deadline.isPresent() && clock.get() > deadline.getAsLong()) {
            throw new SideFailure(name, "ran out of time", SideFailure.Kind.OUT_OF_TIME);
        }
        boolean spliced = withinIteration != null;
        double crowding = rival != null && rival.turnStart == turnStart ? besideItsRival : 1;
        double call = cost.applyAsDouble(age)
                * crowding
                * speed
                * (restless || (rival != null && rival.restless && !rival.suspended && rival.turnsLeft > 0) ? 3 : 1)
                * slower.getOrDefault(id.method(), 1.0)
                * (spliced ? withinIteration.applyAsDouble(inIteration) : 1);
        long calls = id.mode().equals("ss") ? 1 : (long) Math.ceil(order.length.toNanos() / 1e9 / call);
        long stalls = (callsMade + calls) / 1000 - callsMade / 1000;
        callsMade += calls;
        call *= 1 + stalls * everyThousandth / calls;
        double touching = age < heapGrowsAt && age + calls * call >= heapGrowsAt ? 1 : 0;
        double pause =
                (int) ((age + calls * call) / COLLECTS_EVERY) > (int) (age / COLLECTS_EVERY) ? pauseBetweenTurns : 0;
        double compiling = (long) ((age + calls * call) / recompilesEvery) > (long) (age / recompilesEvery) ? 0.1 : 0;
        compiled += compiling;
        call += (touching + compiling / (stopsToCompile ? 1 : 3)) / calls;
        double seconds = calls * call;
        double uneven = unevenness.getAsDouble();
        age += seconds / crowding;
        clock.accumulateAndGet(turnStart + (long) (seconds * 1e9), Math::max);
        boolean closes = inIteration + seconds >= order.iteration.toNanos() / 1e9;
        inIteration = closes ? 0 : inIteration + seconds;
        if (order.finish && closes) {
            turnsLeft = Math.min(turnsLeft, spliced ? 0 : 1);
        }
        Map<String, Double> costs = new TreeMap<>(members);
        costs.replaceAll((member, factor) -> factor * seconds / calls);
        return new Score(
                new PairedCosts.Turn(call * uneven, (double) calls),
                "us/op",
                seconds,
                calls,
                (long) (1e3 * (Math.min(age, compilesFor) + compiled)),
                closes,
                turnsLeft == 0,
                uneven,
                costs,
                Map.of(),
                bytes,
                new Score.Paused(pause, touching, age >= heapGrowsAt ? 2 : 1, touching),
                sampling ? tail(call) : Map.of());
    }

    @Override
    public boolean awaitQuiet(Duration limit) {
        return !restless || suspended;
    }

    @Override
    public boolean suspend() {
        suspended = canBeSuspended;
        return suspended;
    }

    @Override
    public String awaitEnd() {
        assertThat(turnsLeft).as("it was told of its last turn").isZero();
        return printed;
    }

    @Override
    public void close() {
        closed++;
        turnsLeft = 0;
    }
}
