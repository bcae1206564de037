package dev.tensormark.result;

import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;

/** Drops the end of an overlong line, so that reading line by line cannot fill the heap. */
final class ShortLines extends FilterReader {
    private static final int MAX_LENGTH = 65_536;

    private long column;

    ShortLines(Reader in) {
        super(in);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int count = in.read(buffer, offset, length);
        int kept = 0;
        for (int i = offset; i < offset + count; i++) {
            column = buffer[i] == '\n' || buffer[i] == '\r' ? 0 : column + 1;
            if (column <= MAX_LENGTH) {
                buffer[offset + kept++] = buffer[i];
            }
        }
        // A BufferedReader asks again after a read of nothing.
        return count < 0 ? count : kept;
    }
}
