package dev.tensormark.serve.graph;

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
public record Port(
        String name,
        @Nullable ElementType type,
        String typeName,
        @Nullable List<Axis> axes) {
    static final String OPTIONAL = "optional";

    static Port of(String name, ElementType type, Axis... axes) {
        return new Port(name, type, type.toString(), List.of(axes));
    }

    /** An axis of a fixed size, or a free one (size 0), which may have a name. */
    public record Axis(long size, String name) {
        private static final Pattern BATCH = Pattern.compile("(?i).*batch.*|n|b|bs|bsz");
        private static final Pattern LENGTH =
                Pattern.compile("(?i).*(seq|time|frame|len|token|channel|height|width|node|edge|point).*|[tchw]");

        /** Exporters make up names such as these for axes that the author did not name. */
        private static final Pattern MADE_UP = Pattern.compile("|unk__\\d+|[su]\\d+|\\(zero\\)|.*_dynamic_axes_\\d+");

        /** These say "free" and no more, so two axes that share one need not be alike. */
        private static final Pattern NO_NAME = Pattern.compile("(?i)\\?|\\*|-1|none|unk|unknown|dynamic");

        /** Fixed at no elements. */
        static final Axis EMPTY = new Axis(0, "(empty)");

        /** A leading 0, which some exporters write for "free". */
        public static final Axis ZERO_FOR_FREE = new Axis(0, "(zero)");

        public Axis {
            size = Math.max(0, size);
            name = NO_NAME.matcher(name).matches() ? "" : name;
        }

        public boolean isFree() {
            return size == 0 && !equals(EMPTY);
        }

        public boolean isNamed() {
            return isFree() && !name.isEmpty() && !equals(ZERO_FOR_FREE);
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
            return isFree() && !equals(ZERO_FOR_FREE) ? StringUtils.defaultIfEmpty(name, "?") : String.valueOf(size);
        }
    }

    public boolean isOptional() {
        return typeName.equals(OPTIONAL);
    }

    public boolean isFixed() {
        return axes != null && axes.stream().noneMatch(Axis::isFree);
    }

    public String describeAxes() {
        return axes == null ? "not declared" : axes.isEmpty() ? "scalar" : axes.toString();
    }
}
