package dev.tensormark.workload.dataset;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/** Copies rows between vectors of one type. Arrow's own copies go value by value, and fail on several nested types. */
final class VectorCopy {
    private VectorCopy() {}

    /** The target is filled up to {@code at}, and has nothing from there on. Its value count is left for the caller to set. */
    static void append(FieldVector source, Runs runs, FieldVector target, int at) {
        if (runs.rows() == 0) {
            return;
        }
        int end = Math.addExact(at, runs.rows());
        if (source instanceof BaseFixedWidthVector from && target instanceof BaseFixedWidthVector to) {
            grow(to, end, to::reAlloc);
            appendFixedWidth(from, runs, to, at);
        } else if (source instanceof BaseVariableWidthVector from && target instanceof BaseVariableWidthVector to) {
            grow(to, end, to::reallocValidityAndOffsetBuffers);
            appendVariableWidth(from, runs, to, at);
        } else {
            if (target instanceof BaseVariableWidthViewVector views) {
                // Arrow forgets to make room for an empty value.
                grow(views, end, views::reAlloc);
            }
            appendOneByOne(source, runs, target, at);
        }
    }

    private static void grow(FieldVector vector, int values, Runnable doubling) {
        while (vector.getValueCapacity() < values) {
            doubling.run();
        }
    }

    private static void appendFixedWidth(BaseFixedWidthVector source, Runs runs, BaseFixedWidthVector target, int at) {
        copyBits(source.getValidityBuffer(), runs, target.getValidityBuffer(), at);
        if (source instanceof BitVector) {
            copyBits(source.getDataBuffer(), runs, target.getDataBuffer(), at);
            return;
        }
        long width = source.getTypeWidth();
        long place = at * width;
        for (int run = 0; run < runs.count(); run++) {
            long length = (runs.end(run) - runs.start(run)) * width;
            target.getDataBuffer().setBytes(place, source.getDataBuffer(), runs.start(run) * width, length);
            place += length;
        }
    }

    private static void appendVariableWidth(
            BaseVariableWidthVector source, Runs runs, BaseVariableWidthVector target, int at) {
        copyBits(source.getValidityBuffer(), runs, target.getValidityBuffer(), at);
        IntBuffer starts = bytesOf(source.getOffsetBuffer()).asIntBuffer();
        IntBuffer places = bytesOf(target.getOffsetBuffer()).asIntBuffer().position(at);
        int place = places.get();
        for (int run = 0; run < runs.count(); run++) {
            int first = starts.get(runs.start(run));
            int end = Math.addExact(place, starts.get(runs.end(run)) - first);
            for (int row = runs.start(run); row < runs.end(run); row++) {
                places.put(starts.get(row + 1) - first + place);
            }
            if (target.getByteCapacity() < end) {
                target.reallocDataBuffer(end);
            }
            target.getDataBuffer().setBytes(place, source.getDataBuffer(), first, end - place);
            place = end;
        }
        target.setLastSet(at + runs.rows() - 1);
    }

    /** Marks each row in the target, and then copies the children of all at once. */
    private static void appendOneByOne(FieldVector source, Runs runs, FieldVector target, int at) {
        Runs items = new Runs();
        long itemsEnd = 0;
        for (int run = 0, place = at; run < runs.count(); run++) {
            for (int row = runs.start(run); row < runs.end(run); row++, place++) {
                itemsEnd = Math.max(itemsEnd, appendRow(source, row, target, place, items));
            }
        }
        List<FieldVector> children = source.getChildrenFromFields();
        for (int i = 0; i < children.size(); i++) {
            append(
                    children.get(i),
                    items,
                    target.getChildrenFromFields().get(i),
                    Math.toIntExact(itemsEnd - items.rows()));
        }
    }

    /** Adds the row's own items to those that are still to be copied. Returns where they will end in the target's children, or 0. */
    private static long appendRow(FieldVector source, int row, FieldVector target, int place, Runs items) {
        boolean present = !source.isNull(row);
        if (target instanceof StructVector struct) {
            if (present) {
                struct.setIndexDefined(place);
            }
            return (long) place + items.add(row, row + 1L);
        }
        if (target instanceof FixedSizeListVector list) {
            if (present) {
                list.setNotNull(place);
            }
            long size = list.getListSize();
            return place * size + items.add(row * size, (row + 1) * size);
        }
        if (present && source instanceof ListVector from && target instanceof ListVector to) {
            to.startNewValue(place);
            to.endValue(place, items.add(from.getElementStartIndex(row), from.getElementEndIndex(row)));
            return to.getElementEndIndex(place);
        }
        if (present && source instanceof LargeListVector from && target instanceof LargeListVector to) {
            to.startNewValue(place);
            to.endValue(place, items.add(from.getElementStartIndex(row), from.getElementEndIndex(row)));
            return to.getElementEndIndex(place);
        }
        if (present) {
            target.copyFromSafe(row, place, source);
        }
        return 0;
    }

    private static void copyBits(ArrowBuf source, Runs runs, ArrowBuf target, int at) {
        ByteBuffer from = bytesOf(source);
        ByteBuffer to = bytesOf(target);
        for (int run = 0, place = at; run < runs.count(); run++) {
            for (int row = runs.start(run); row < runs.end(run); row++, place++) {
                int bit = (from.get(row >> 3) >> (row & 7)) & 1;
                to.put(place >> 3, (byte) (to.get(place >> 3) | (bit << (place & 7))));
            }
        }
    }

    private static ByteBuffer bytesOf(ArrowBuf buffer) {
        return Cells.littleEndian(buffer, (int) Math.min(Integer.MAX_VALUE, buffer.capacity()));
    }
}
