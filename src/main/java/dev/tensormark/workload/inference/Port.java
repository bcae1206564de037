package dev.tensormark.workload.inference;

import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A model's input or output as its file declares it.
 *
 * @param type null if it is no tensor, or one of a type that cannot be passed
 * @param axes null if the file does not say how many there are
 */
record Port(
        String name,
        @Nullable ElementType type,
        String typeName,
        @Nullable List<Axis> axes) {
    static Port of(String name, ElementType type, Axis... axes) {
        return new Port(name, type, type.toString(), List.of(axes));
    }

    /** An axis of a fixed size, or a free one (size 0), which may have a name. */
    record Axis(long size, String name) {
        private static final Pattern BATCH = Pattern.compile("(?i).*batch.*|n|b|bs|bsz");
        private static final Pattern LENGTH = Pattern.compile("(?i).*(seq|time|frame|len|token).*|t");

        /** Exporters make up names such as these for axes that the author did not name. */
        private static final Pattern MADE_UP = Pattern.compile("|unk__\\d+|[su]\\d+|None|\\?|.*_dynamic_axes_\\d+");

        Axis {
            size = Math.max(0, size);
        }

        boolean isFree() {
            return size == 0;
        }

        boolean isNamed() {
            return isFree() && !name.isEmpty();
        }

        boolean isAnonymous() {
            return isFree() && MADE_UP.matcher(name).matches();
        }

        boolean soundsLikeBatch() {
            return isFree() && BATCH.matcher(name).matches();
        }

        boolean soundsLikeLength() {
            return !isAnonymous() && isFree() && LENGTH.matcher(name).matches();
        }

        @Override
        public String toString() {
            return isFree() ? StringUtils.defaultIfEmpty(name, "?") : String.valueOf(size);
        }
    }

    boolean isFixed() {
        return axes != null && axes.stream().noneMatch(Axis::isFree);
    }

    String describeAxes() {
        return axes == null ? "not declared" : axes.isEmpty() ? "scalar" : axes.toString();
    }
}
