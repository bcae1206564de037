package dev.tensormark.workload.inference.input;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.Shape;
import dev.tensormark.workload.inference.model.ElementType;
import dev.tensormark.workload.inference.model.Port;
import dev.tensormark.workload.inference.model.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * What each input of a model gets.
 *
 * @param settings with the batch and shape that will run
 * @param sha256 the digest of the user's .npy files, or null if there are none
 */
@API(status = INTERNAL)
public record InputPlan(InferenceCase settings, List<Input> inputs, Supplier<@Nullable String> sha256) {
    private static final long SEED = 14;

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
        return new InputPlan(settings.sized(sizes.batch(), sizes.row()), inputs, given::sha256);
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

    public List<Tensor> makeTensors() {
        List<Tensor> tensors = new ArrayList<>();
        for (Input input : inputs) {
            Tensor tensor = Tensor.allocate(input.type(), input.shape);
            input.fill.writeTo(tensor, SEED + tensors.size());
            tensors.add(tensor);
        }
        return tensors;
    }

    public String describe() {
        return inputs.stream()
                .map(input -> input.port.name() + " " + InferenceCase.spell(input.shape) + ", " + input.fill)
                .collect(joining("; "));
    }
}
