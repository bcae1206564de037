package dev.tensormark.agent;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Messages over a loopback socket. Each is a list of words, the first of which says what it is. */
public final class Wire implements Closeable {
    /** To a host: run a fork. Benchmark, mode, its turns or 0 for no limit, a count of JVM options, those options, then names and values. */
    public static final String RUN = "run";

    /**
     * To a host, before a {@link #RUN}: run it in its own mode, and save what the fork printed and then JMH's result or
     * exception. The file, and then each profiler's name and options.
     */
    public static final String KEEP = "keep";
    /**
     * To a fork: take a turn. Its length in nanoseconds, that of an {@link Iteration} or 0, the batch size, whether it
     * is warm-up, whether to end as soon as JMH can, and the length of its {@link LeadIn}.
     */
    public static final String GO = "go";

    /** From a host, once for each benchmark: name, mode, threads, then for each parameter its name, a count and so many default values. */
    public static final String BENCHMARK = "benchmark";

    /**
     * After each {@link #BENCHMARK}: its generated class, its group's methods, and the count, nanoseconds and batch size
     * of its warm-up and of its measurement. What it does not declare is -1, or for a time 0.
     */
    public static final String DECLARED = "declared";
    /** From a host after its list, or from a fork before each turn. */
    public static final String READY = "ready";
    /**
     * From a fork after a turn: score, unit, operations, calls, its compiler's milliseconds so far, whether the turn closed
     * an iteration, whether it was the last, and the unevenness of like threads and of all, and the bytes allocated for
     * each operation or -1. Then for each secondary
     * result: its name, whether it is a group's member, score and unit.
     */
    public static final String SCORE = "score";
    /** From a fork that takes samples, before a {@link #SCORE}: each time that calls took, and how many did. */
    public static final String SAMPLES = "samples";

    /** The JVM option that makes a sample-mode benchmark take samples. Without it, it is timed by the mean of all its calls. */
    public static final String TAKE_SAMPLES = "-Dtensormark.lockstep.samples=true";

    /** From a host when its fork has ended: what the fork printed, and the exception if it failed. */
    public static final String ENDED = "ended";

    /** So many characters always fit {@link DataOutputStream#writeUTF}. */
    static final int MAX_WORD = 20_000;

    private final Socket socket;
    private final DataInputStream in;
    private final DataOutputStream out;

    public Wire(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    static Wire connect(String port) throws IOException {
        return new Wire(new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(port)));
    }

    public void send(List<String> words) throws IOException {
        out.writeInt(words.size());
        for (String word : words) {
            out.writeUTF(word);
        }
        out.flush();
    }

    /** Hands each message to {@code listener} on a thread of its own, and runs {@code atEnd} when either end closes. */
    public void listen(Consumer<List<String>> listener, Runnable atEnd) {
        Thread reader = new Thread(
                () -> {
                    try {
                        while (true) {
                            List<String> words = new ArrayList<>();
                            for (int left = in.readInt(); left > 0; left--) {
                                words.add(in.readUTF());
                            }
                            listener.accept(words);
                        }
                    } catch (IOException closed) {
                        atEnd.run();
                    }
                },
                "lockstep-wire");
        reader.setDaemon(true);
        reader.start();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
