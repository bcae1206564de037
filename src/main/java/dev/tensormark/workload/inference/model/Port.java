package dev.tensormark.workload.inference.model;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * A model's input or output as its file declares it.
 *
 * @param type null if it is no tensor, or one of a type that cannot be passed
 * @param axes null if the file does not say how many there are
 */
@API(status = INTERNAL)
public record Port(
        String name,
        @Nullable ElementType type,
        String typeName,
        @Nullable List<Axis> axes) {
    static Port of(String name, ElementType type, Axis... axes) {
        return new Port(name, type, type.toString(), List.of(axes));
    }

    /** An axis of a fixed size, or a free one (size 0), which may have a name. */
    public record Axis(long size, String name) {
        private static final Pattern BATCH = Pattern.compile("(?i).*batch.*|n|b|bs|bsz");
        private static final Pattern LENGTH = Pattern.compile("(?i).*(seq|time|frame|len|token).*|t");

        /** Exporters make up names such as these for axes that the author did not name. */
        private static final Pattern MADE_UP = Pattern.compile("|unk__\\d+|[su]\\d+|None|\\?|.*_dynamic_axes_\\d+");

        public Axis {
            size = Math.max(0, size);
        }

        public boolean isFree() {
            return size == 0;
        }

        public boolean isNamed() {
            return isFree() && !name.isEmpty();
        }

        public boolean isAnonymous() {
            return isFree() && MADE_UP.matcher(name).matches();
        }

        public boolean soundsLikeBatch() {
            return isFree() && BATCH.matcher(name).matches();
        }

        public boolean soundsLikeLength() {
            return !isAnonymous() && isFree() && LENGTH.matcher(name).matches();
        }

        @Override
        public String toString() {
            return isFree() ? StringUtils.defaultIfEmpty(name, "?") : String.valueOf(size);
        }
    }

    public boolean isFixed() {
        return axes != null && axes.stream().noneMatch(Axis::isFree);
    }

    public String describeAxes() {
        return axes == null ? "not declared" : axes.isEmpty() ? "scalar" : axes.toString();
    }
}
