package dev.tensormark.gate.explain;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingFile;
import org.objectweb.asm.Type;

/** Asks a fork for a recording by the JDK's Flight Recorder, and reads what the timed calls did from it. */
record FlightRecording(Path file) {
    static final String WAITING = "(waiting)";
    static final String ALLOCATES = "new ";

    private static final String JAVA_SAMPLE = "jdk.ExecutionSample";
    private static final String NATIVE_SAMPLE = "jdk.NativeMethodSample";
    private static final String NEW_BUFFER = "jdk.ObjectAllocationInNewTLAB";
    private static final List<String> WAITS =
            List.of("jdk.ThreadSleep", "jdk.ThreadPark", "jdk.JavaMonitorEnter", "jdk.JavaMonitorWait");
    private static final Pattern TIMED_LOOP = Pattern.compile(".*\\.(\\w+)_[a-z]+_jmhStub");
    private static final Pattern OF_THE_HARNESS = Pattern.compile("main|lockstep-wire|JFR .*");

    /** For older JDKs as well, which have no throttled allocation event. */
    List<String> jvmArgs(boolean allocation) throws IOException {
        String events = allocation
                ? event(NEW_BUFFER, "stackTrace", "true")
                        + event("jdk.ObjectAllocationOutsideTLAB", "stackTrace", "true")
                : event(JAVA_SAMPLE, "period", "1 ms")
                        + event(NATIVE_SAMPLE, "period", "1 ms")
                        + WAITS.stream()
                                .map(name -> event(name, "threshold", "20 us"))
                                .collect(joining());
        Path settings = Files.writeString(
                Path.of(file + ".jfc"), "<configuration version='2.0'>" + events + "</configuration>");
        List<String> options = new ArrayList<>(List.of(
                // Without this, an inlined method's time goes to whatever has the next safepoint.
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:+DebugNonSafepoints",
                "-XX:FlightRecorderOptions=stackdepth=512",
                "-XX:StartFlightRecording=dumponexit=true,settings=" + settings + ",filename=" + file));
        if (allocation) {
            // Each new buffer is a sample.
            options.addAll(List.of("-XX:-ResizeTLAB", "-XX:TLABSize=256k"));
        }
        return options;
    }

    /** In seconds. */
    Stacks time(Instant from) throws IOException {
        Map<List<String>, Cost> inJava = new HashMap<>();
        Map<List<String>, Cost> inNative = new HashMap<>();
        Map<List<String>, Cost> waits = new HashMap<>();
        Map<Long, List<Double>> ticks = new HashMap<>();
        Map<Long, Integer> nativeSamples = new HashMap<>();
        read(from, (event, stack) -> {
            String type = event.getEventType().getName();
            long thread = threadOf(event).getJavaThreadId();
            if (type.equals(NATIVE_SAMPLE)) {
                nativeSamples.merge(thread, 1, Integer::sum);
            }
            if (type.equals(JAVA_SAMPLE) || type.equals(NATIVE_SAMPLE)) {
                // The sampler takes one thread in native code each time, and every thread in Java code.
                ticks.computeIfAbsent(type.equals(JAVA_SAMPLE) ? thread : -1, unseen -> new ArrayList<>())
                        .add(Duration.between(from, event.getStartTime()).toNanos() / 1e9);
            }
            // Other threads are mostly idle when they are not in Java code.
            if (stack.isEmpty() || (!type.equals(JAVA_SAMPLE) && !isAWorker(event))) {
                return;
            }
            if (WAITS.contains(type)) {
                waits.merge(
                        with(stack, WAITING), Cost.ofASample(event.getDuration().toNanos() / 1e9), Cost::plus);
            } else {
                (type.equals(JAVA_SAMPLE) ? inJava : inNative).merge(stack, Cost.ofASample(1), Cost::plus);
            }
        });
        double period = period(ticks.values());
        int most = nativeSamples.values().stream().reduce(0, Math::max);
        long takingTurns = nativeSamples.values().stream()
                .filter(count -> count > most / 20)
                .count();
        return Stacks.sumOf(List.of(
                new Stacks(inJava).times(period), new Stacks(inNative).times(period * takingTurns), new Stacks(waits)));
    }

    /** In bytes. Each stack ends with what was allocated. */
    Stacks allocation(Instant from) throws IOException {
        Map<List<String>, Cost> bytes = new HashMap<>();
        read(from, (event, stack) -> {
            if (!stack.isEmpty() && event.hasField("objectClass")) {
                String type = event.getClass("objectClass").getName();
                String name = type.startsWith("[")
                        ? Type.getType(type).getClassName()
                        : type.replaceFirst("\\$\\$Lambda.*", " lambda");
                bytes.merge(
                        with(stack, ALLOCATES + name),
                        Cost.ofASample(
                                (double) event.getLong(event.hasField("tlabSize") ? "tlabSize" : "allocationSize")),
                        Cost::plus);
            }
        });
        return new Stacks(bytes);
    }

    /** The sampler sleeps for its period between rounds, so it is slower than it was asked to be. */
    private static double period(Collection<List<Double>> ticks) {
        double[] gaps = ticks.stream()
                .flatMapToDouble(own -> {
                    double[] times = own.stream()
                            .mapToDouble(Double::doubleValue)
                            .sorted()
                            .toArray();
                    return IntStream.range(1, times.length).mapToDouble(i -> times[i] - times[i - 1]);
                })
                .sorted()
                .toArray();
        if (gaps.length == 0) {
            return 0;
        }
        // A gap is longer where a thread rested or a sample failed, so the shorter ones tell.
        double quick = gaps[gaps.length / 4];
        return DoubleStream.of(gaps).filter(gap -> gap < 1.5 * quick).average().orElse(0);
    }

    private void read(Instant from, BiConsumer<RecordedEvent, List<String>> reader) throws IOException {
        // The parser shares one object among the events with the same trace.
        IdentityHashMap<RecordedStackTrace, List<String>> known = new IdentityHashMap<>();
        try (RecordingFile events = new RecordingFile(file)) {
            while (events.hasMoreEvents()) {
                RecordedEvent event = events.readEvent();
                if (event.getStackTrace() != null
                        && threadOf(event) != null
                        && event.getStartTime().isAfter(from)) {
                    boolean ours = OF_THE_HARNESS
                            .matcher(String.valueOf(threadOf(event).getJavaName()))
                            .matches();
                    reader.accept(
                            event,
                            ours
                                    ? List.of()
                                    : known.computeIfAbsent(
                                            event.getStackTrace(), trace -> timedPart(trace, isAWorker(event))));
                }
            }
        }
    }

    /** Empty for what JMH's workers do outside their timed calls, such as fixtures. */
    private static List<String> timedPart(RecordedStackTrace trace, boolean ofAWorker) {
        List<String> stack = trace.getFrames().stream()
                .map(RecordedFrame::getMethod)
                .filter(method -> method != null && !method.isHidden())
                // A lambda's number changes with any edit above it.
                .map(method -> method.getType().getName() + "."
                        + method.getName().replaceFirst("^(lambda\\$.*)\\$\\d+$", "$1"))
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.reverse(stack);
        for (int i = 0; i < stack.size(); i++) {
            Matcher loop = TIMED_LOOP.matcher(stack.get(i));
            if (loop.matches()) {
                boolean timed = i + 1 < stack.size() && stack.get(i + 1).endsWith("." + loop.group(1));
                return timed ? stack.subList(i + 1, stack.size()) : List.of();
            }
        }
        return ofAWorker && !trace.isTruncated() ? List.of() : stack;
    }

    private static RecordedThread threadOf(RecordedEvent event) {
        return event.hasField("sampledThread") ? event.getThread("sampledThread") : event.getThread();
    }

    private static boolean isAWorker(RecordedEvent event) {
        return String.valueOf(threadOf(event).getJavaName()).contains("jmh-worker");
    }

    private static List<String> with(List<String> stack, String last) {
        return Stream.concat(stack.stream(), Stream.of(last)).toList();
    }

    private static String event(String name, String setting, String value) {
        return "<event name='" + name + "'><setting name='enabled'>true</setting><setting name='" + setting + "'>"
                + value + "</setting>" + (WAITS.contains(name) ? "<setting name='stackTrace'>true</setting>" : "")
                + "</event>";
    }
}
