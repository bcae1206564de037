package dev.tensormark.stats;

import java.time.Duration;

/**
 * The numbers that steer how {@code ab} measures and decides, each with its reason. docs/method/verdicts.md describes the rules that
 * use them. After changing one, run {@code GateSimulationTest} and {@code RecordingTest}.
 */
public final class Tuning {
    private Tuning() {}

    // JVM options

    /** The starting heap. Below this, most benchmarks that allocate make the heap grow while they are timed. */
    public static final long STARTING_HEAP_BYTES = 256L << 20;

    /** The range of compile thresholds, as factors. Lower ones slow the JVM's start and give the compiler poor profiles. */
    public static final double LOWEST_COMPILE_THRESHOLD = 0.5;

    public static final double HIGHEST_COMPILE_THRESHOLD = 1.2;

    // Turns

    /** Passing a turn on costs about 4 ms, so shorter warm-up turns would waste time. */
    public static final Duration WARM_UP_TURN = Duration.ofMillis(50);

    /** A shared machine changes speed many times a second, so timed turns are as short as their overhead allows. */
    public static final Duration SHORTEST_TURN = Duration.ofMillis(20);

    public static final Duration LONGEST_TURN = Duration.ofMillis(100);

    /** A turn's first call finds cold caches and sleeping threads, so it should be a small part of the turn. */
    public static final int CALLS_IN_A_TURN = 16;

    /** Threads are even while their mean time is within this factor of the time of all their calls together. */
    public static final double EVEN_THREADS = 1.05;

    /** Turns grow by this factor until the threads are even. Each step costs a few turns, so the steps are large. */
    public static final int TURN_GROWTH = 8;

    /** What JMH and the turn-taking allocate for one turn, as measured. That garbage is not the benchmark's. */
    public static final double HARNESS_BYTES_IN_A_TURN = 100_000;

    // Warm-up

    /** JMH's default iteration is 10 s, so many suites declare minutes of warm-up by accident. */
    public static final Duration LONGEST_DECLARED_WARM_UP = Duration.ofSeconds(20);

    /** A fork that is not warm after this long gets no verdict, unless {@code --max-time} allows more. */
    public static final Duration LONGEST_WARM_UP = Duration.ofMinutes(1);

    /** The compiler never quite stops, so it counts as idle below this share of the fork's time. */
    public static final double IDLE_COMPILER_SHARE = 0.1;

    /**
     * The compiler must be idle for a quarter of the warm-up and at least this long. It waits for a method's 5,000th call, and
     * with a tenth of a second one pair in six of a 0.1 ms benchmark was timed before that.
     */
    public static final double IDLE_COMPILER_SECONDS = 0.5;

    /** Code that keeps generating classes keeps the compiler busy for ever. After this long, level scores are enough. */
    public static final double BUSY_COMPILER_SECONDS = 20;

    /** Scores are level when the halves of their latest stretch differ by no more than this, or than their noise. */
    public static final double LEVEL_SCORES = 0.005;

    /** The length of that stretch. A longer one would keep a fork waiting after its scores have settled. */
    public static final double LEVEL_SECONDS = 2;

    /** A step of this size is a change, however noisy the scores are. */
    public static final double LARGE_STEP = 0.1;

    /** While the forks serve a stated warm-up at once, one cycle in so many runs them alone, to measure what sharing costs. */
    public static final int CYCLES_FOR_ONE_ALONE = 8;

    /** Two forks that keep less of their speed than this gain nothing by warming up at once. */
    public static final double SPEED_WORTH_SHARING = 0.55;

    /** A machine's drift alone changes one fork's cost by less than this factor. */
    public static final double LARGEST_DRIFT = 2;

    /** A fork is not warm if its cost moves by more than this share while it is timed, in pair after pair. */
    public static final double MOVING_COST = 0.03;

    /** The same for the ratio, for each second. A short pair hardly shows such a trend, but a long run would. */
    public static final double MOVING_RATIO = 0.01;

    /** The test for a trend runs after every pair, and a false alarm costs minutes. */
    public static final Risk RISK_OF_A_FALSE_TREND = new Risk(1e-4);

    /** The first pair is an outlier beyond so many standard deviations, which are estimated from as few as three pairs. */
    public static final int OUTLIER_DEVIATIONS = 6;

    /** The warm-up grows by this factor when a case starts again, so that it seldom has to start a third time. */
    public static final int WARM_UP_GROWTH = 4;

    // Timing

    /** A pair is timed for this share of the time that it took to start and warm up. */
    public static final double TIMING_OVER_PREPARATION = 0.5;

    /** Less than this holds too few garbage collections. */
    public static final Duration SHORTEST_TIMING = Duration.ofSeconds(1);

    /** Beyond this, two JVMs differ by more than the turns do, and only more pairs help. */
    public static final Duration LONGEST_TIMING = Duration.ofSeconds(5);

    /** Each thread is timed for so many calls in a row, so that it meets a cost that comes once in a thousand. */
    public static final int CALLS_FOR_RARE_COSTS = 1000;

    /** The time that a pair may spend on those calls, which is enough for calls of up to 5 ms. */
    public static final Duration TIME_FOR_RARE_COSTS = Duration.ofSeconds(10);

    // Deciding

    /** With fewer pairs, an interval is too wide to be worth any of the risk. */
    public static final int FEWEST_PAIRS = 4;

    /** From so many pairs on, their spread is known well enough to give a case up. */
    public static final int PAIRS_FOR_A_SPREAD = 8;

    /** The risk of each test for an all-clear. Simulation shows that all tests together stay within 1 in 20. */
    public static final double RISK_OF_AN_ALL_CLEAR = 0.01;

    /** While more can be measured, a change must be this unlikely to lie within the threshold. */
    public static final Risk RISK_OF_A_SMALL_CHANGE = new Risk(0.05);

    /** The default of {@code --max-time}. */
    public static final Duration LONGEST_CASE = Duration.ofMinutes(5);
}
