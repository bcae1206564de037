package dev.tensormark.serve.input;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.common.Values;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.picture.PicturePreparation;
import dev.tensormark.serve.settings.Preparation;
import dev.tensormark.serve.settings.Settings;
import dev.tensormark.serve.settings.ShapeMode;
import dev.tensormark.serve.settings.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * What each input of a model gets.
 *
 * @param settings with the sizes that will run, and with the preparation that the {@code inputs} parameter names
 */
public record InputPlan(Settings settings, List<Input> inputs) {
    /** The most tokens that BERT and most of its successors have positions for. */
    private static final int USUAL_TEXT_LIMIT = 512;

    /**
     * Works out every input's size and values.
     *
     * @param usualBatch for a model that leaves it free, where the settings give none
     * @throws BadInputException if the settings do not fit the model, or leave a size open
     */
    public static InputPlan of(List<Port> ports, Map<String, Long> tableRows, Settings settings, int usualBatch) {
        checkTypes(ports);
        Sizes asked = settings.sizes();
        InputSettings given = InputSettings.parse(asked.inputs(), ports);
        Preparation preparation = given.preparation(settings);
        boolean text = preparation.tokenizer() != null;
        boolean varies = (text || asked.maxLength() != null) && !ports.stream().allMatch(Port::isFixed);
        ShapeMode mode = varies ? ShapeMode.DYNAMIC : asked.shapes();
        InputSizes sizes = new InputSizes(
                ports,
                new Sizes(mode, asked.batch(), asked.shape(), asked.maxLength(), asked.inputs()),
                given,
                usualBatch,
                text ? USUAL_TEXT_LIMIT : null);
        List<Shape> shapes = sizes.shapes();
        List<Input> inputs = IntStream.range(0, ports.size())
                .mapToObj(i -> {
                    Port port = ports.get(i);
                    Fill fill = given.fills()
                            .getOrDefault(port.name(), Fill.usual(port, tableRows.get(port.name()), sizes.length()));
                    return new Input(port, shapes.get(i), fill, sizes.batchAxis(i), sizes.lengthAxis(i, fill));
                })
                .toList();
        inputs.forEach(input -> Tensor.bytesOf(input.type(), input.shape()));
        if (sizes.row().elements() == 0) {
            throw new BadInputException(
                    "The model's main input would be empty, which leaves nothing to time. Give its axes sizes from 1 up.");
        }
        InputPlan plan = new InputPlan(
                settings.with(new Sizes(mode, sizes.batch(), sizes.row(), null, asked.inputs()), preparation), inputs);
        preparation.pictures().keySet().forEach(plan::picturesOf);
        if (text) {
            TokenRole.check(inputs);
        }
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

    /** The most rows in a call. */
    public int batch() {
        return requireNonNull(settings.sizes().batch());
    }

    /** The most tokens or frames in a row; 1 for a model whose inputs have no length. */
    public int maxLength() {
        return inputs.stream()
                .mapToInt(input -> input.size(input.length()))
                .max()
                .orElseThrow();
    }

    /** Whether a call may be shorter than {@link #maxLength}. */
    public boolean lengthVaries() {
        return inputs.stream().anyMatch(input -> input.length().varies());
    }

    public List<Shape> shapes() {
        return inputs.stream().map(Input::shape).toList();
    }

    /**
     * The input of this name.
     *
     * @throws BadInputException if there is no such input
     */
    public Input input(String name) {
        return inputs.stream()
                .filter(input -> input.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new BadInputException(Values.unknown(
                        "input", name, inputs.stream().map(Input::name).toList())));
    }

    /**
     * How pictures are prepared for an input.
     *
     * @throws BadInputException if the settings do not say how pictures are prepared for this input, or it cannot take them
     */
    public PicturePreparation picturesOf(String name) {
        Input input = input(name);
        PicturePreparation preparation = settings.preparation().pictures().get(name);
        if (preparation == null) {
            throw new BadInputException(
                    "The settings do not say how a picture is prepared for '" + name + "'. Run capacity with -p inputs="
                            + name + "=pictures:FOLDER, or call pictures() on the builder.");
        }
        preparation.rows(name, input.type(), input.shape());
        return preparation;
    }

    /** Whether the input tells the model how long each row is, so that it must follow a call's length. */
    public boolean givesLengths(Input input) {
        return Fill.givesLengths(input.port())
                && !input.name().matches("(?i).*(max|min).*")
                && input.constant().orElse(-1) == maxLength();
    }

    /** By the index of each input that carries state, the name of the output that feeds it. */
    public Map<Integer, String> carried() {
        Map<Integer, String> carried = new TreeMap<>();
        for (int i = 0; i < inputs.size(); i++) {
            if (inputs.get(i).fill() instanceof Fill.Previous previous) {
                carried.put(i, previous.output());
            }
        }
        return carried;
    }

    /** The {@code inputs} parameter that gives the same shapes, constants and state, and needs none of the user's files. A text model's sizes are left to the batch and the limit of its length. */
    public String withoutSamples() {
        List<String> entries = new ArrayList<>();
        for (Input input : inputs) {
            String name = input.name() + "=";
            Shape shape = input.shape();
            if (!shape.sizes().isEmpty()
                    && !(settings.preparation().tokenizer() != null
                            && input.length().exists())) {
                entries.add(name + (shape.sizes().size() == 1 ? "[" + shape + "]" : shape));
            }
            if (input.fill() instanceof Fill.Previous previous) {
                entries.add(name + "previous:" + previous.output());
            }
            input.constant().ifPresent(value -> entries.add(name + Values.plain(value)));
        }
        return String.join(";", entries);
    }

    /** What each input holds until a caller fills it: its constant if it has one, and else zeros. */
    public List<Tensor> makeBlanks() {
        List<Tensor> blanks = new ArrayList<>();
        for (Input input : inputs) {
            Tensor blank = Tensor.allocate(input.type(), input.shape());
            input.constant().ifPresent(value -> blank.fill(() -> value));
            blanks.add(blank);
        }
        return blanks;
    }
}
