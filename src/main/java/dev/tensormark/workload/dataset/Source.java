package dev.tensormark.workload.dataset;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.types.Types;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a dataset: those of a file, or of a file the ones whose numbers are in another.
 *
 * @param kept one column of rising uint64 row numbers, or null for every row
 */
record Source(ArrowFile data, @Nullable ArrowFile kept) implements AutoCloseable {
    static final Field ROW_NUMBERS = Field.nullable("indices", Types.MinorType.UINT8.getType());

    /** A batch, its place among these rows, and the number that each of its rows has in the data file. */
    record Part(Batch batch, long first, IntToLongFunction rowNumber) {}

    long rows() {
        return requireNonNullElse(kept, data).rows();
    }

    Source retain() {
        ArrowFile values = data.retain();
        try {
            return new Source(values, kept == null ? null : kept.retain());
        } catch (IllegalStateException closed) {
            values.close();
            throw closed;
        }
    }

    Reader newReader() {
        return new Reader(new Cursor(data), kept == null ? null : new Cursor(kept));
    }

    @Override
    public void close() {
        data.close();
        if (kept != null) {
            kept.close();
        }
    }

    /** Serves one thread at a time. */
    record Reader(Cursor data, @Nullable Cursor kept) implements AutoCloseable {
        Part read(long first, int rows, Scope owner) {
            if (kept == null) {
                return new Part(data.read(first, rows, owner), first, i -> first + i);
            }
            long[] numbers = new long[rows];
            Arrays.setAll(numbers, ((UInt8Vector)
                    kept.read(first, rows, owner).vectors().get(0))::get);
            return new Part(data.read(numbers, owner), first, i -> numbers[i]);
        }

        @Override
        public void close() {
            data.close();
            if (kept != null) {
                kept.close();
            }
        }
    }
}
