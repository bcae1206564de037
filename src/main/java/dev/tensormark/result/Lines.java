package dev.tensormark.result;

import java.io.BufferedReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The numbered lines of a file. An overlong line is cut, so that no file can fill the heap. */
final class Lines {
    private static final int MAX_LENGTH = 65_536;

    private final BufferedReader in;
    private final char[] buffer = new char[MAX_LENGTH];
    private int position;
    private int end;
    private boolean afterReturn;
    private int number;

    Lines(BufferedReader in) {
        this.in = in;
    }

    /** The next line without its ending, or null at the end of the file. */
    @Nullable
    String next() throws IOException {
        StringBuilder line = new StringBuilder();
        while (position < end || refill()) {
            char c = buffer[position++];
            boolean endsEarlierLine = afterReturn && c == '\n';
            afterReturn = c == '\r';
            if (c != '\r' && c != '\n') {
                if (line.length() < MAX_LENGTH) {
                    line.append(c);
                }
            } else if (!endsEarlierLine) {
                number++;
                return line.toString();
            }
        }
        if (line.isEmpty()) {
            return null;
        }
        number++;
        return line.toString();
    }

    /** The number of the line last returned. */
    int number() {
        return number;
    }

    private boolean refill() throws IOException {
        position = 0;
        end = in.read(buffer);
        return end > 0;
    }
}
