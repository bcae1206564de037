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
    /** To a host: run a fork. Benchmark, mode, a count of JVM options, those options, then names and values. */
    public static final String RUN = "run";
    /** To a fork: take a turn. The length of later turns in nanoseconds, and whether the next turn is the last. */
    public static final String GO = "go";

    /** From a host, once for each benchmark: name, mode, threads, then a name and a default value for each default. */
    public static final String BENCHMARK = "benchmark";
    /** From a host after its list, or from a fork before each turn. */
    public static final String READY = "ready";
    /** From a fork after a turn: score, unit, operations, calls, and its compiler's time so far in milliseconds. */
    public static final String SCORE = "score";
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
