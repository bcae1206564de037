package dev.tensormark.workload.dataset;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.CommonUtil;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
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
    static void append(FieldVector source, int[] rows, FieldVector target, int at) {
        if (rows.length == 0) {
            return;
        }
        if (source instanceof BaseFixedWidthVector from && target instanceof BaseFixedWidthVector to) {
            appendFixedWidth(from, rows, to, at);
        } else if (source instanceof BaseVariableWidthVector from && target instanceof BaseVariableWidthVector to) {
            appendVariableWidth(from, rows, to, at);
        } else {
            appendOneByOne(source, rows, target, at);
        }
    }

    private static void appendFixedWidth(BaseFixedWidthVector source, int[] rows, BaseFixedWidthVector target, int at) {
        while (target.getValueCapacity() < at + rows.length) {
            target.reAlloc();
        }
        copyBits(source.getValidityBuffer(), rows, target.getValidityBuffer(), at);
        if (source instanceof BitVector) {
            copyBits(source.getDataBuffer(), rows, target.getDataBuffer(), at);
            return;
        }
        ByteBuffer from = bytesOf(source.getDataBuffer());
        ByteBuffer to = bytesOf(target.getDataBuffer());
        int width = source.getTypeWidth();
        for (int i = 0, run; i < rows.length; i += run) {
            run = runAt(rows, i);
            to.put((at + i) * width, from, rows[i] * width, run * width);
        }
    }

    private static void appendVariableWidth(
            BaseVariableWidthVector source, int[] rows, BaseVariableWidthVector target, int at) {
        while (target.getValueCapacity() < at + rows.length) {
            target.reallocValidityAndOffsetBuffers();
        }
        copyBits(source.getValidityBuffer(), rows, target.getValidityBuffer(), at);
        IntBuffer starts = bytesOf(source.getOffsetBuffer()).asIntBuffer();
        IntBuffer places = bytesOf(target.getOffsetBuffer()).asIntBuffer();
        int end = places.get(at);
        for (int i = 0; i < rows.length; i++) {
            end = Math.addExact(end, starts.get(rows[i] + 1) - starts.get(rows[i]));
            places.put(at + i + 1, end);
        }
        if (target.getByteCapacity() < end) {
            target.reallocDataBuffer(CommonUtil.nextPowerOfTwo((long) end));
        }
        ByteBuffer from = bytesOf(source.getDataBuffer());
        ByteBuffer to = bytesOf(target.getDataBuffer());
        for (int i = 0, run; i < rows.length; i += run) {
            run = runAt(rows, i);
            int place = places.get(at + i);
            to.put(place, from, starts.get(rows[i]), places.get(at + i + run) - place);
        }
        target.setLastSet(at + rows.length - 1);
    }

    /** Marks each row in the target, and then copies the children of all at once. */
    private static void appendOneByOne(FieldVector source, int[] rows, FieldVector target, int at) {
        Items items = new Items();
        for (int i = 0; i < rows.length; i++) {
            int row = rows[i];
            boolean present = !source.isNull(row);
            if (target instanceof StructVector struct) {
                if (present) {
                    struct.setIndexDefined(at + i);
                }
                items.add(row, row + 1L, at + i);
            } else if (target instanceof FixedSizeListVector list) {
                if (present) {
                    list.setNotNull(at + i);
                }
                long size = list.getListSize();
                items.add(row * size, (row + 1) * size, (at + i) * size);
            } else if (present && source instanceof ListVector from && target instanceof ListVector to) {
                to.endValue(
                        at + i,
                        items.add(
                                from.getElementStartIndex(row),
                                from.getElementEndIndex(row),
                                to.startNewValue(at + i)));
            } else if (present && source instanceof LargeListVector from && target instanceof LargeListVector to) {
                to.endValue(
                        at + i,
                        items.add(
                                from.getElementStartIndex(row),
                                from.getElementEndIndex(row),
                                to.startNewValue(at + i)));
            } else if (present) {
                target.copyFromSafe(row, at + i, source);
            }
        }
        int[] itemRows = items.rows.build().toArray();
        List<FieldVector> children = source.getChildrenFromFields();
        for (int i = 0; itemRows.length > 0 && i < children.size(); i++) {
            append(children.get(i), itemRows, target.getChildrenFromFields().get(i), items.firstPlace);
        }
    }

    /** The rows of a nested vector's children that are to be copied, and where the first goes. */
    private static final class Items {
        final IntStream.Builder rows = IntStream.builder();
        int firstPlace = -1;

        /** Returns how many these are. */
        int add(long from, long to, long place) {
            firstPlace = firstPlace < 0 ? Math.toIntExact(place) : firstPlace;
            for (int row = Math.toIntExact(from), end = Math.toIntExact(to); row < end; row++) {
                rows.add(row);
            }
            return (int) (to - from);
        }
    }

    private static void copyBits(ArrowBuf source, int[] rows, ArrowBuf target, int at) {
        ByteBuffer from = bytesOf(source);
        ByteBuffer to = bytesOf(target);
        for (int i = 0; i < rows.length; i++) {
            int bit = (from.get(rows[i] >> 3) >> (rows[i] & 7)) & 1;
            int place = at + i;
            to.put(place >> 3, (byte) (to.get(place >> 3) | bit << (place & 7)));
        }
    }

    /** How many rows follow each other from this one on. */
    private static int runAt(int[] rows, int first) {
        int run = 1;
        while (first + run < rows.length && rows[first + run] == rows[first] + run) {
            run++;
        }
        return run;
    }

    private static ByteBuffer bytesOf(ArrowBuf buffer) {
        return Cells.littleEndian(buffer, (int) Math.min(Integer.MAX_VALUE, buffer.capacity()));
    }
}
