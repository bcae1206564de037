package dev.tensormark.serve.input;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Tensor;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An input that takes pictures, sound or texts. A benchmark reads them from the path, and a service gets them from its callers.
 *
 * @param options by name; one that takes no value has an empty one
 */
public record Recorded(Kind kind, Path path, Map<String, String> options) implements Fill {
    public enum Kind {
        PICTURES("bgr|scale|mean|deviation|letterbox|count"),
        SOUND("hop|rate"),
        TEXT("tokenizer|truncate|count");

        /** A value can be a path with a drive letter. */
        private final Pattern lastOption;

        Kind(String options) {
            lastOption = Pattern.compile("(?is)(.+):\\s*(" + options + ")\\s*(?:=((?:[a-z]:[\\\\/])?[^:]*))?");
        }
    }

    /** Reads {@code KIND:PATH:NAME=VALUE:NAME}. Empty for a value that starts with no kind. */
    static Optional<Recorded> parse(String value) {
        return Stream.of(Kind.values())
                .filter(kind -> Values.fold(value).startsWith(Values.fold(kind.name()) + ":"))
                .findFirst()
                .map(kind -> parse(kind, value.substring(value.indexOf(':') + 1)));
    }

    private static Recorded parse(Kind kind, String text) {
        Map<String, String> options = new HashMap<>();
        String rest = text;
        for (Matcher found = kind.lastOption.matcher(rest); found.matches(); found = kind.lastOption.matcher(rest)) {
            if (options.put(
                            Values.fold(found.group(2)),
                            Objects.toString(found.group(3), "").strip())
                    != null) {
                throw new BadInputException("inputs sets " + found.group(2) + " twice in '" + text + "'. Keep one.");
            }
            rest = found.group(1);
        }
        if (rest.isBlank()) {
            throw new BadInputException("inputs needs a path after pictures:, sound: or text:.");
        }
        return new Recorded(kind, UserPaths.parse(rest), Map.copyOf(options));
    }

    /** Zeros, for the caller to replace. */
    @Override
    public List<Tensor> make(ElementType type, Shape shape, long seed, boolean streaming) {
        return List.of(Tensor.allocate(type, shape));
    }

    @Override
    public String toString() {
        return Values.fold(kind.name()) + " from " + path.getFileName();
    }
}
