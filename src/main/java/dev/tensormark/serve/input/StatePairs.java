package dev.tensormark.serve.input;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Values;
import dev.tensormark.serve.graph.Port;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which outputs feed which inputs of the next call. */
public final class StatePairs {
    /** The words by which exporters tell a state's old value from its new one. */
    private static final Pattern DIRECTION = Pattern.compile(
            "(?<![a-z])(in(put)?|out(put)?|new|next|old|prev(ious)?|past(_key_values)?|present|init(ial)?|final|last|updated)(?![a-z])");

    private static final Pattern SOUNDS_LIKE_STATE =
            Pattern.compile("state|cache|hidden|mem|past|buf|^[hc][^a-z]*$|^[hc]_");
    private static final Pattern LONGER = Pattern.compile("(?i)\\+|total");

    private StatePairs() {}

    /** Entries of the {@code inputs} parameter for the pairs that names suggest, or else type and shape alone. */
    public static List<String> propose(List<Port> inputs, List<Port> outputs) {
        List<String> entries = new ArrayList<>();
        List<Port> free = new ArrayList<>(outputs);
        List<Port> unpaired = new ArrayList<>();
        // The first input is the signal, however much an output may look like it.
        for (Port input : inputs.stream()
                .filter(input -> !input.equals(inputs.get(0)) || soundsLikeState(input))
                .toList()) {
            List<Port> fitting = free.stream()
                    .filter(output -> misfit(input, output) == null)
                    .toList();
            List<Port> named = fitting.stream()
                    .filter(output -> areNamedAlike(input.name(), output.name()))
                    .toList();
            List<Port> likely = named.isEmpty() && soundsLikeState(input)
                    ? fitting.stream()
                            .filter(output ->
                                    input.axes() != null && input.axes().equals(output.axes()))
                            .toList()
                    : named;
            if (likely.size() == 1) {
                free.remove(likely.get(0));
                entries.add(input.name() + "=previous:" + likely.get(0).name());
            } else if (!input.equals(inputs.get(0))
                    && input.axes() != null
                    && input.typeName().contains("float")) {
                unpaired.add(input);
            }
        }
        int at = entries.size();
        // Like states pair up in their order. They are the last outputs, and one output is left for the answer.
        for (int i = unpaired.size() - 1; i >= 0 && free.size() > 1; i--) {
            Port input = unpaired.get(i);
            free.stream()
                    .filter(output -> misfit(input, output) == null
                            && output.axes() != null
                            && sizesOf(input).equals(sizesOf(output)))
                    .reduce((earlier, later) -> later)
                    .ifPresent(output -> {
                        free.remove(output);
                        entries.add(at, input.name() + "=previous:" + output.name());
                    });
        }
        return entries;
    }

    private static List<Long> sizesOf(Port port) {
        return requireNonNull(port.axes()).stream()
                .map(axis -> axis.isFree() ? 0 : axis.size())
                .toList();
    }

    /**
     * The output's index by the input's.
     *
     * @throws BadInputException if an output is unknown, or its declared type or shape is not the input's
     */
    public static Map<Integer, Integer> resolve(Map<Integer, String> carried, List<Port> inputs, List<Port> outputs) {
        List<String> names = outputs.stream().map(Port::name).toList();
        Map<Integer, Integer> pairs = new TreeMap<>();
        carried.forEach((input, name) -> {
            int output = names.indexOf(name);
            if (output < 0) {
                throw new BadInputException(Values.unknown("output", name, names));
            }
            if (pairs.containsValue(output)) {
                throw new BadInputException("The output '" + name + "' feeds two inputs. It can feed one.");
            }
            String misfit = misfit(inputs.get(input), outputs.get(output));
            if (misfit != null) {
                throw new BadInputException(misfit);
            }
            pairs.put(input, output);
        });
        return pairs;
    }

    public static String grows(String input, Object from, Object to) {
        return "The state '" + input + "' grows or changes shape from call to call, from " + from + " to " + to
                + ", so no two calls would do the same work. Leave out its previous:, and time one step at a size that you give.";
    }

    private static @Nullable String misfit(Port input, Port output) {
        String cannot = "The output '" + output.name() + "' cannot feed the input '" + input.name() + "': ";
        List<Port.Axis> from = input.axes();
        List<Port.Axis> to = output.axes();
        if (input.type() != output.type() || input.name().equals(output.name())) {
            return cannot
                    + (input.type() == output.type()
                            ? "it is that input."
                            : "it is " + output.typeName() + ", not " + input.typeName() + ".")
                    + " Name another output.";
        }
        if (from == null || to == null) {
            return null;
        }
        if (from.size() != to.size()) {
            return cannot + "it is " + output.describeAxes() + ", not " + input.describeAxes()
                    + ". Name another output.";
        }
        boolean changes = IntStream.range(0, from.size())
                .filter(i -> !from.get(i).equals(to.get(i)))
                .anyMatch(i -> (!from.get(i).isFree() && !to.get(i).isFree())
                        || LONGER.matcher(to.get(i).name()).find());
        return changes ? grows(input.name(), from, to) : null;
    }

    private static boolean soundsLikeState(Port input) {
        return SOUNDS_LIKE_STATE.matcher(Values.fold(input.name())).find();
    }

    /** As {@code cache} and {@code cache_out} are, or {@code h0} and {@code hn}. */
    private static boolean areNamedAlike(String input, String output) {
        String stem = stem(input);
        return !stem.isEmpty()
                && List.of(stem, stem + "n", stem.replaceFirst("0$", "n")).contains(stem(output));
    }

    private static String stem(String name) {
        return DIRECTION.matcher(Values.fold(name)).replaceAll("").replaceAll("[^a-z0-9]", "");
    }
}
