package dev.tensormark.common;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The sizes of an array's axes, written {@code 63x257}. */
public record Shape(List<Long> sizes) {
    private static final int MAX_RANK = 8;
    private static final Pattern BRACKETED = Pattern.compile("\\((.*?),?\\s*\\)|\\[(.*?),?\\s*]");
    private static final Pattern SEPARATOR = Pattern.compile("[x×,]");

    public Shape {
        sizes = List.copyOf(sizes);
    }

    public static Shape of(long... sizes) {
        return new Shape(LongStream.of(sizes).boxed().toList());
    }

    /** Reads {@code 63x257}, {@code (63, 257)}, {@code [63,257]} or {@code (1,)}. */
    public static Shape parse(String text) {
        return parse(text, 1);
    }

    /** As {@link #parse}, but an axis may be empty, as a decoder's past is in its first step. */
    public static Shape parseWithEmptyAxes(String text) {
        return parse(text, 0);
    }

    private static Shape parse(String text, int least) {
        String folded = Values.fold(text);
        Matcher bracketed = BRACKETED.matcher(folded);
        String inner = bracketed.matches() ? requireNonNullElse(bracketed.group(1), bracketed.group(2)) : folded;
        if (StringUtils.containsAny(inner, "()[]")) {
            throw new BadInputException("shape '" + text + "' has an unmatched bracket. JMH cuts -p values at commas,"
                    + " so join the sizes with x, as in shape=63x257.");
        }
        List<String> sizes =
                Stream.of(SEPARATOR.split(inner, -1)).map(String::strip).toList();
        if (sizes.size() > MAX_RANK
                || !sizes.stream().allMatch(size -> size.matches("0*[0-9]{1,9}") && Long.parseLong(size) >= least)) {
            throw new BadInputException("shape must be 1 to " + MAX_RANK + " sizes from " + least
                    + " to 999999999 joined by x," + " as in 63x257, not '" + text + "'.");
        }
        return new Shape(sizes.stream().map(Long::valueOf).toList());
    }

    /** This shape behind a new first axis. */
    public Shape batched(int batch) {
        return new Shape(Stream.concat(Stream.of((long) batch), sizes.stream()).toList());
    }

    /** The product of the sizes, or {@link Long#MAX_VALUE} if that overflows. */
    public long elements() {
        try {
            return sizes.stream().reduce(1L, Math::multiplyExact);
        } catch (ArithmeticException overflow) {
            return Long.MAX_VALUE;
        }
    }

    public long[] toArray() {
        return sizes.stream().mapToLong(Long::longValue).toArray();
    }

    @Override
    public String toString() {
        return sizes.stream().map(String::valueOf).collect(joining("x"));
    }
}
