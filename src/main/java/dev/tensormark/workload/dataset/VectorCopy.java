package dev.tensormark.workload.dataset;

import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/** Copies rows between vectors of one type. Arrow's own copies of nested values fail on several types. */
final class VectorCopy {
    private VectorCopy() {}

    /** The target has nothing from {@code at} on. Its value count is left for the caller to set. */
    static void append(FieldVector source, int start, int rows, FieldVector target, int at) {
        if (source instanceof StructVector || source instanceof FixedSizeListVector) {
            int each = source instanceof FixedSizeListVector list ? list.getListSize() : 1;
            List<FieldVector> children = source.getChildrenFromFields();
            for (int i = 0; i < children.size(); i++) {
                append(
                        children.get(i),
                        start * each,
                        rows * each,
                        target.getChildrenFromFields().get(i),
                        at * each);
            }
        }
        for (int i = 0; i < rows; i++) {
            if (!source.isNull(start + i)) {
                appendValue(source, start + i, target, at + i);
            }
        }
    }

    private static void appendValue(FieldVector source, int row, FieldVector target, int at) {
        if (target instanceof StructVector struct) {
            struct.setIndexDefined(at);
        } else if (target instanceof FixedSizeListVector list) {
            list.setNotNull(at);
        } else if (source instanceof ListVector from && target instanceof ListVector to) {
            int first = from.getElementStartIndex(row);
            int items = from.getElementEndIndex(row) - first;
            append(from.getDataVector(), first, items, to.getDataVector(), to.startNewValue(at));
            to.endValue(at, items);
        } else if (source instanceof LargeListVector from && target instanceof LargeListVector to) {
            int first = Math.toIntExact(from.getElementStartIndex(row));
            int items = Math.toIntExact(from.getElementEndIndex(row) - first);
            append(from.getDataVector(), first, items, to.getDataVector(), Math.toIntExact(to.startNewValue(at)));
            to.endValue(at, items);
        } else {
            target.copyFromSafe(row, at, source);
        }
    }
}
