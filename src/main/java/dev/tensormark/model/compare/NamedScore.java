package dev.tensormark.model.compare;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Values;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A measure that the {@code score} parameter names, as in {@code top1} or {@code cosine:axis=1}.
 *
 * @param axis of the classes or of a vector, counted as NumPy does; null to find it
 */
public record NamedScore(boolean cosine, @Nullable Integer axis) {
    private static final Pattern WRITTEN = Pattern.compile("(top-?1|cosine)\\s*(?::(.*))?");
    private static final Pattern AXIS = Pattern.compile("\\s*axis\\s*=\\s*(-?\\d{1,2})");

    /** Empty for any other text, which is a command. */
    public static Optional<NamedScore> parse(String text) {
        Matcher written = WRITTEN.matcher(Values.fold(text));
        if (!written.matches()) {
            return Optional.empty();
        }
        boolean cosine = written.group(1).equals("cosine");
        if (written.group(2) == null) {
            return Optional.of(new NamedScore(cosine, null));
        }
        Matcher axis = AXIS.matcher(written.group(2));
        if (!axis.matches()) {
            throw new BadInputException(
                    "The score '" + text + "' takes only an axis, as in " + new NamedScore(cosine, 1) + ".");
        }
        return Optional.of(new NamedScore(cosine, Integer.valueOf(axis.group(1))));
    }

    @Override
    public String toString() {
        return (cosine ? "cosine" : "top1") + (axis == null ? "" : ":axis=" + axis);
    }
}
