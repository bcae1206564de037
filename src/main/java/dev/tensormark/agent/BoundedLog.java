package dev.tensormark.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;

/** Keeps the start and the end of what a program prints, however much that is. */
public class BoundedLog extends OutputStream {
    private static final int PART = 1 << 20;

    private final ByteArrayOutputStream start = new ByteArrayOutputStream();
    private final ByteArrayOutputStream end = new ByteArrayOutputStream();
    private long dropped;

    @Override
    public void write(int one) {
        write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int from, int length) {
        int first = Math.min(length, PART - start.size());
        start.write(bytes, from, first);
        end.write(bytes, from + first, length - first);
        if (end.size() > 2 * PART) {
            byte[] all = end.toByteArray();
            dropped += all.length - PART;
            end.reset();
            end.write(all, all.length - PART, PART);
        }
    }

    synchronized void reset() {
        start.reset();
        end.reset();
        dropped = 0;
    }

    @Override
    public synchronized String toString() {
        return new String(start.toByteArray(), UTF_8)
                + (dropped == 0 ? "" : "\n[" + dropped + " bytes are left out]\n")
                + new String(end.toByteArray(), UTF_8);
    }
}
