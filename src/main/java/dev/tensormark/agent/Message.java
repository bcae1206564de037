package dev.tensormark.agent;

import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the gate, a side's host and its fork tell each other. The agent is Java 8, so these are classes and not records. */
@SuppressWarnings("serial") // Both ends come from one jar.
public interface Message extends Serializable {

    /** From a host, once it has started. */
    final class Benchmarks implements Message {
        public final List<Benchmark> all = new ArrayList<>();
    }

    /** A benchmark in one mode, as its annotations and its build declare it. */
    final class Benchmark implements Serializable {
        public String name = "";
        public String mode = "";
        public int threads;
        public final Map<String, List<String>> params = new TreeMap<>();
        /** The class that JMH generated for it. */
        public String harness = "";
        /** The methods of its group, or 1. */
        public int members;
        /** All that its annotations and its build give its forks. */
        public final List<String> jvmArgs = new ArrayList<>();

        public final Phase warmUp = new Phase();
        public final Phase measurement = new Phase();
    }

    /** A null is not declared. */
    final class Phase implements Serializable {
        public @Nullable Integer count;
        public @Nullable Duration time;
        public int batch;
    }

    /** To a host. */
    final class StartFork implements Message {
        public String benchmark = "";
        public String mode = "";
        /** After which the fork ends; 0 if it goes on until it is told to finish. */
        public int turns;

        public final List<String> jvmArgs = new ArrayList<>();
        public final Map<String, String> params = new TreeMap<>();
        /** Whether a sample-mode benchmark reports its samples. Without this it is timed by the mean of all its calls. */
        public boolean takeSamples;
        /** Whether to run in the benchmark's own mode, and to send JMH's result at the end. */
        public boolean keepResult;
        /** The name and the options of each. */
        public final List<Map.Entry<String, String>> profilers = new ArrayList<>();
    }

    /** From a fork, before each turn. */
    final class Ready implements Message {}

    /** To a fork. */
    final class TakeTurn implements Message {
        public Duration length = Duration.ZERO;
        /** Of the {@link Iteration} that the turn is part of; zero if each turn is an iteration. */
        public Duration iteration = Duration.ZERO;
        /** Of the untimed calls before it. See {@link LeadIn}. */
        public Duration leadIn = Duration.ZERO;

        public int batch = 1;
        public boolean warmUp;
        /** Whether to undo {@code -Xbatch} before the turn. See {@link BackgroundCompiler}. */
        public boolean compileInBackground;
        /** Whether to end the fork as soon as JMH can. */
        public boolean finish;
    }

    /** From a fork, after each turn. */
    final class TurnTaken implements Message {
        public double score;
        public String unit = "";
        public long operations;
        public long calls;
        /** The compiler's time since the fork's start. */
        public long compileMillis;

        public boolean closesIteration;
        public boolean last;
        /** Of the threads that do the same work: 1 if they had the same speed, and else more. */
        public double unevenness;

        public double unevennessOfAll;
        /** For each operation; negative if the JVM does not tell. */
        public double bytes;
        /** What the JVM had taken for its heap by the turn's end. */
        public long heapSize;
        /** By the collector, in this turn. */
        public long pausedMillis;
        /** By the collector, since the turn before. */
        public long pausedMillisBefore;

        /** Of the fork's processor time from the end of the turn before; 0 if the system does not tell. */
        public double kernelShare;
        /** The scores of a group's methods, in the same unit. */
        public final Map<String, Double> members = new TreeMap<>();
        /** The score and the unit of each other secondary result. */
        public final Map<String, Map.Entry<Double, String>> counters = new TreeMap<>();
        /** How many calls took each time. */
        public final Map<Double, Long> samples = new TreeMap<>();
    }

    /** From a host. */
    final class ForkEnded implements Message {
        public String printed = "";
        /** The exception; empty if there was none. */
        public String failure = "";

        /** Whether the agent threw it, and not the benchmark or JMH. */
        public boolean ofTheAgent;
        /** JMH's result or exception, serialized, if it was asked for. Another side's JMH may be of another version. */
        public byte @Nullable [] result;
    }

    /** To a tracer. */
    final class TraceCase implements Message {
        public String benchmark = "";
        public int threads;
        public final Map<String, String> params = new TreeMap<>();

        /** How many single shots to take, each of so many calls; 0 for a benchmark in any other mode. */
        public int shots;

        public int batch;

        /** If not null, the case runs without probes in a fork with these options, to see whether it fails there too. */
        public @Nullable List<String> plainFork;
    }

    /** From a tracer, while it loads a class. */
    final class Instrument implements Message {
        public String name = "";
        public byte[] file = {};

        /** Whether the system class loader asks, which all cases share. Its copy of a class is counted apart. */
        public boolean shared;
    }

    /** The answer to that. */
    final class Instrumented implements Message {
        public byte[] file = {};

        /** Where its probes count in {@link Probes#COUNTS}, and how many they are. */
        public int type;

        public int blocks;
    }

    /** From a tracer, after a case. */
    final class Traced implements Message {
        /** Empty if there was none. */
        public String failure = "";

        /** Of {@link Probes#COUNTS}, in the whole case and in its timed calls. */
        public final Map<Integer, long[]> all = new TreeMap<>();

        public final Map<Integer, long[]> timed = new TreeMap<>();

        /** The timed calls of each thread. */
        public long calls;

        /** See {@link TracedCalls#spans}. */
        public final List<double[]> spans = new ArrayList<>();

        /** See {@link Probes#SEEN}. */
        public final List<String> seen = new ArrayList<>();

        /** Whether the case left something in the JVM that the next would meet. */
        public boolean spoilt;
    }
}
