package dev.tensormark.workload.inference.input;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.workload.inference.model.ElementType;
import dev.tensormark.workload.inference.model.Port;
import dev.tensormark.workload.inference.model.Tensor;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What each input of a model gets.
 *
 * @param settings with the batch and shape that will run
 * @param sha256 the digest of the user's files, or null if there are none
 */
public record InputPlan(InferenceCase settings, List<Input> inputs, Supplier<@Nullable String> sha256) {
    private static final long SEED = 14;
    private static final long MAX_SAMPLE_BYTES = 1L << 30;

    record Input(Port port, Shape shape, Fill fill) {
        ElementType type() {
            return requireNonNull(port.type());
        }
    }

    /**
     * Works out every input's size and values.
     *
     * @throws BadInputException if the parameters do not fit the model, or leave a size open
     */
    public static InputPlan of(List<Port> ports, Map<String, Long> tableRows, InferenceCase settings, int usualBatch) {
        checkTypes(ports);
        InputSettings given = InputSettings.parse(settings.inputs(), ports);
        InputSizes sizes = new InputSizes(ports, settings, given, usualBatch);
        List<Shape> shapes = sizes.shapes();
        List<Input> inputs = IntStream.range(0, ports.size())
                .mapToObj(i -> {
                    Port port = ports.get(i);
                    Fill usual = Fill.usual(port, tableRows.get(port.name()), sizes.length());
                    return new Input(port, shapes.get(i), given.fills().getOrDefault(port.name(), usual));
                })
                .toList();
        inputs.forEach(input -> Tensor.bytesOf(input.type(), input.shape));
        if (sizes.row().elements() == 0) {
            throw new BadInputException(
                    "The model's main input would be empty, which leaves nothing to time. Give its axes sizes from 1 up.");
        }
        InputPlan plan = new InputPlan(settings.sized(sizes.batch(), sizes.row()), inputs, given::sha256);
        plan.checkSamples();
        return plan;
    }

    public static void checkTypes(List<Port> ports) {
        if (ports.isEmpty()) {
            throw new BadInputException(
                    "The model has no inputs, so an engine could work its answer out once. Export it with an input.");
        }
        for (Port port : ports) {
            if (port.type() == null) {
                throw new BadInputException("The model's input '" + port.name() + "' is " + port.typeName()
                        + ". Export it with tensors of these types: " + StringUtils.join(ElementType.values(), ", ")
                        + ".");
            }
        }
    }

    /** For each input, the values of each call in turn. */
    public List<List<Tensor>> makeTensors() {
        List<List<Tensor>> tensors = new ArrayList<>();
        for (Input input : inputs) {
            tensors.add(input.fill.make(input.type(), input.shape, SEED + tensors.size(), isStreaming()));
        }
        return tensors;
    }

    public List<Shape> shapes() {
        return inputs.stream().map(Input::shape).toList();
    }

    /** By the index of each input that carries state, the name of the output that feeds it. */
    public Map<Integer, String> carried() {
        Map<Integer, String> carried = new TreeMap<>();
        for (int i = 0; i < inputs.size(); i++) {
            if (inputs.get(i).fill instanceof Fill.Previous previous) {
                carried.put(i, previous.output());
            }
        }
        return carried;
    }

    /** Entries of the {@code inputs} parameter for the inputs that look like state, and get random values instead. */
    public List<String> uncarriedState(List<Port> outputs) {
        return StatePairs.propose(inputs.stream().map(Input::port).toList(), outputs).stream()
                .filter(entry -> inputs.stream()
                        .anyMatch(input ->
                                input.fill instanceof Fill.Normal && entry.startsWith(input.port.name() + "=")))
                .toList();
    }

    /** Whether the input gets other values from call to call. */
    public boolean hasSamples(int input) {
        return inputs.get(input).fill instanceof Samples || inputs.get(input).fill instanceof Recording;
    }

    public boolean readsFiles() {
        return inputs.stream().anyMatch(input -> !input.fill.files().isEmpty());
    }

    /** Whether the values are made up, in whole or in part. Constants beside the user's files do not count. */
    public boolean isGenerated() {
        return !readsFiles()
                || inputs.stream()
                        .map(Input::fill)
                        .anyMatch(fill -> fill instanceof Fill.Normal
                                || (fill instanceof Fill.Range range && range.low() != range.high()));
    }

    private boolean isStreaming() {
        return !carried().isEmpty();
    }

    private void checkSamples() {
        Map<Integer, String> byCalls = new TreeMap<>();
        for (Input input : inputs) {
            if (input.fill instanceof Samples samples) {
                int calls = samples.calls(input.shape, isStreaming());
                if ((long) calls * Tensor.bytesOf(input.type(), input.shape) > MAX_SAMPLE_BYTES) {
                    throw new BadInputException("At this batch, the samples for '" + input.port.name()
                            + "' are over the limit of 1 GiB. Give fewer, or a smaller batch.");
                }
                byCalls.put(calls, calls + " for '" + input.port.name() + "'");
            } else if (input.fill instanceof Recording recording) {
                int rows = recording.rows(input.port.name(), input.type(), input.shape);
                int calls = Samples.calls(recording.count(input.shape), rows, isStreaming());
                byCalls.put(calls, calls + " for '" + input.port.name() + "'");
            }
            if (input.fill instanceof Sound sound) {
                sound.checkRate(inputs.stream()
                        .filter(other -> Fill.isASampleRate(other.port))
                        .map(Input::fill)
                        .flatMap(fill -> fill instanceof Fill.Range rate ? Stream.of(rate.low()) : Stream.empty())
                        .findFirst());
            }
        }
        if (byCalls.size() > 1) {
            throw new BadInputException("The samples last for different numbers of calls: "
                    + String.join(" and ", byCalls.values()) + ". Give each input as many.");
        }
    }

    public String describe() {
        return inputs.stream()
                .map(input -> input.port.name() + " " + InferenceCase.spell(input.shape) + ", "
                        + (input.fill instanceof Recording recording
                                ? recording.describe(input.type(), input.shape)
                                : input.fill))
                .collect(joining("; "));
    }

    /** The {@code inputs} parameter that gives the same shapes, constants and state, and needs none of the user's files. */
    public String withoutSamples() {
        List<String> entries = new ArrayList<>();
        for (Input input : inputs) {
            String name = input.port.name() + "=";
            if (!input.shape.sizes().isEmpty()) {
                entries.add(name + (input.shape.sizes().size() == 1 ? "[" + input.shape + "]" : input.shape));
            }
            if (input.fill instanceof Fill.Previous previous) {
                entries.add(name + "previous:" + previous.output());
            } else if (input.fill instanceof Fill.Range range && range.low() == range.high()) {
                entries.add(name
                        + BigDecimal.valueOf(range.low()).stripTrailingZeros().toPlainString());
            }
        }
        return String.join(";", entries);
    }

    /** What each input holds until a caller fills it: its constant if it has one, and else zeros. */
    public List<Tensor> makeBlanks() {
        return inputs.stream()
                .map(input -> input.fill instanceof Fill.Range range && range.low() == range.high()
                        ? range.make(input.type(), input.shape, SEED, false).get(0)
                        : Tensor.allocate(input.type(), input.shape))
                .toList();
    }
}
