package dev.tensormark.serve.input;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.common.ShellWords;
import dev.tensormark.common.Values;
import dev.tensormark.serve.graph.MetricGan;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.settings.ShapeMode;
import dev.tensormark.serve.settings.Sizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Works out every input's sizes from the model and the parameters, and refuses those that contradict each other. It
 * guesses only the batch: any other size decides how much work a call is, so the user must choose it.
 */
public final class InputSizes {
    private final Sizes settings;
    private final List<SizedInput> inputs = new ArrayList<>();
    private final Map<String, Long> named;
    private final SizedInput main;
    private final int batch;
    private final boolean carriesState;

    /**
     * @param usualBatch for a model that leaves it free, where no parameter sets it
     * @param usualLength the same for the main input's length, or null if that must not be guessed
     */
    public InputSizes(
            List<Port> ports, Sizes settings, InputSettings given, int usualBatch, @Nullable Integer usualLength) {
        this.settings = settings;
        carriesState = given.fills().values().stream().anyMatch(Fill.Previous.class::isInstance);
        named = new HashMap<>(given.dimensions());
        Port mainPort = mainOf(ports, settings.shape());
        main = sized(mainPort, given, null);
        ports.forEach(port -> inputs.add(port.equals(mainPort) ? main : sized(port, given, main)));
        Shape row = settings.shape();
        if (row != null && !main.trySet(main.rowAxes(), row.sizes())) {
            throw misfit(
                    main,
                    "shape=" + Sizes.spell(row),
                    "-p shape=" + StringUtils.defaultIfEmpty(withN(main.spell(main.rowAxes(), "N")), Sizes.SCALAR));
        }
        shareNamedSizes();
        batch = settleBatch(usualBatch);
        shareNamedSizes();
        settleLength(usualLength);
        if (main.spell(main.rowAxes(), "?").equals("?x" + MetricGan.BINS)) {
            main.trySet(main.rowAxes(), MetricGan.USUAL_ROW.sizes());
        }
        shareNamedSizes();
        // Ids and their mask are often declared alike, with no names to tie them.
        inputs.stream()
                .filter(input -> input.axes.stream().allMatch(axis -> !axis.isFree() || axis.isAnonymous()))
                .filter(input -> input.axes.stream()
                        .map(Port.Axis::size)
                        .toList()
                        .equals(main.axes.stream().map(Port.Axis::size).toList()))
                .forEach(input ->
                        input.trySet(input.allAxes(), Shape.of(main.sizes).sizes()));
        checkNames(given.dimensions());
    }

    int batch() {
        return batch;
    }

    Shape row() {
        return Shape.of(
                IntStream.of(main.rowAxes()).mapToLong(axis -> main.sizes[axis]).toArray());
    }

    /** What an input that gives lengths most likely refers to. */
    public long length() {
        return main.firstFreeRowAxis().stream()
                .mapToLong(axis -> main.sizes[axis])
                .findFirst()
                .orElse(1);
    }

    /** Carried state has a row for each camera, so a model with any keeps its batch. */
    Input.Axis batchAxis(int index) {
        SizedInput input = inputs.get(index);
        int axis = holdsAFixedNumberOfTokens(input) ? main.batchAxis : input.batchAxis;
        return axis == SizedInput.NO_BATCH_AXIS
                ? Input.Axis.NONE
                : new Input.Axis(axis, isDynamic() && hasAFreeBatch() && !carriesState);
    }

    /** The axis that is as long as the main input's first free one. In a text model of a fixed size, it is that of the tokens. */
    Input.Axis lengthAxis(int index, Fill fill) {
        SizedInput input = inputs.get(index);
        // A picture with a free height and width has no one length: fewer values would not tell which side is shorter.
        boolean picture = main.rowAxes().length > 2
                && IntStream.of(main.rowAxes())
                                .filter(axis -> main.axes.get(axis).isFree())
                                .count()
                        > 1;
        if (picture || fill instanceof Fill.Previous) {
            return Input.Axis.NONE;
        }
        if (main.firstFreeRowAxis().isPresent()) {
            return input.firstFreeRowAxis().stream()
                    .filter(axis -> input.sizes[axis] == length())
                    .mapToObj(axis -> new Input.Axis(axis, isDynamic()))
                    .findFirst()
                    .orElse(Input.Axis.NONE);
        }
        return holdsAFixedNumberOfTokens(input) ? new Input.Axis(1, false) : Input.Axis.NONE;
    }

    /** With no names on their axes, only their equal sizes tie a mask to its ids. */
    private boolean holdsAFixedNumberOfTokens(SizedInput input) {
        return main.firstFreeRowAxis().isEmpty()
                && main.sizes.length == 2
                && !requireNonNull(main.port.type()).isFloating()
                && Arrays.equals(input.sizes, main.sizes);
    }

    private boolean isDynamic() {
        return settings.shapes() == ShapeMode.DYNAMIC;
    }

    private void settleLength(@Nullable Integer usual) {
        Integer asked = settings.maxLength();
        Integer length = asked == null ? usual : asked;
        if (length == null) {
            return;
        }
        int[] axis = main.firstFreeRowAxis().stream().toArray();
        if (!main.trySet(axis, List.of((long) length)) && asked != null) {
            throw new BadInputException("The length of the input '" + main.port.name() + "' is set already, to "
                    + main.spell(main.allAxes(), "?") + ", by the model or by inputs. Leave maxLength out.");
        }
        // Exporters may give the mask's axis another name than that of the ids.
        inputs.stream()
                .filter(input -> TokenRole.of(input.port) != TokenRole.IDS)
                .forEach(input ->
                        input.trySet(input.allAxes(), Shape.of(main.sizes).sizes()));
    }

    public boolean hasAFreeBatch() {
        return inputs.stream().anyMatch(input -> input.batchAxis != SizedInput.NO_BATCH_AXIS)
                && inputs.stream()
                        .allMatch(input -> input.batchAxis == SizedInput.NO_BATCH_AXIS
                                || input.axes.get(input.batchAxis).isFree());
    }

    public String describeBatch() {
        return main.batchAxis == SizedInput.NO_BATCH_AXIS
                ? "The model shows no batch axis, so a call counts as one camera."
                        + (main.axes.size() > 1 && !main.axes.get(0).isFree()
                                ? " If the first axis is one, say so with -p batch=" + main.sizes[0] + "."
                                : "")
                : "The batch is axis " + main.batchAxis + " of '" + main.port.name() + "', and is "
                        + (main.axes.get(main.batchAxis).isFree()
                                ? "free to have any size."
                                : "fixed at " + batch + ".");
    }

    /** @throws BadInputException if a size is still open */
    List<Shape> shapes() {
        for (SizedInput input : inputs) {
            int open = ArrayUtils.indexOf(input.sizes, SizedInput.OPEN);
            if (open >= 0) {
                Port.Axis axis = input.axes.get(open);
                throw new BadInputException(
                        "The model's input '" + input.port.name() + "' is " + input.axes + ", and the size of its axis "
                                + (axis.isNamed() ? "'" + axis.name() + "'" : open) + " cannot be guessed. Use "
                                + withN(ShellWords.options(missing("N")))
                                + ". The command model inspect finds a size that runs.");
            }
        }
        return inputs.stream().map(input -> Shape.of(input.sizes)).toList();
    }

    /** The parameters that would give every open axis this size. */
    public Map<String, String> missing(String size) {
        Map<String, String> params = new LinkedHashMap<>();
        Set<String> entries = new LinkedHashSet<>();
        for (SizedInput input : inputs) {
            List<Port.Axis> open = IntStream.of(input.allAxes())
                    .filter(axis -> input.sizes[axis] == SizedInput.OPEN)
                    .mapToObj(input.axes::get)
                    .toList();
            if (open.stream().noneMatch(Port.Axis::isAnonymous)) {
                open.forEach(axis -> entries.add(axis.name() + "=" + size));
            } else if (input == main) {
                params.put("shape", main.spell(main.rowAxes(), size));
            } else if (!params.containsKey("shape") || !Arrays.equals(input.sizes, main.sizes)) {
                String shape = input.spell(input.allAxes(), size);
                entries.add(input.port.name() + "=" + (input.sizes.length == 1 ? "[" + shape + "]" : shape));
            }
        }
        if (!entries.isEmpty()) {
            params.put(
                    "inputs",
                    (settings.inputs().equals(Values.AUTO) ? "" : settings.inputs() + ";") + String.join(";", entries));
        }
        return params;
    }

    /** The first input with axes, unless that only describes a later one and {@code shape} is not its own. */
    private static Port mainOf(List<Port> ports, @Nullable Shape row) {
        Port first = ports.stream()
                .filter(port -> port.axes() == null || !port.axes().isEmpty())
                .findFirst()
                .orElse(ports.get(0));
        return row != null && row.sizes().size() == 1
                ? first
                : ports.stream()
                        .filter(port -> SizedInput.describes(first, port))
                        .findFirst()
                        .orElse(first);
    }

    private SizedInput sized(Port port, InputSettings given, @Nullable SizedInput mainInput) {
        Shape whole = given.shapes().get(port.name());
        Shape row = mainInput == null ? settings.shape() : null;
        if (port.axes() == null && whole == null && row == null) {
            throw new BadInputException("The model does not declare the shape of its input '" + port.name()
                    + "'. Give it, as in " + ShellWords.options(Map.of("inputs", port.name() + "=1x128")) + ".");
        }
        SizedInput input = new SizedInput(
                port,
                whole != null ? whole.sizes().size() : row != null ? row.sizes().size() + 1 : 0,
                mainInput,
                settings);
        if (whole != null && !input.trySet(input.allAxes(), whole.sizes())) {
            Fill fill = given.fills().get(port.name());
            throw misfit(
                    input,
                    "the shape " + Sizes.spell(whole)
                            + (fill != null && !fill.files().isEmpty() ? " (" + fill + ")" : " in inputs"),
                    "the shape " + StringUtils.defaultIfEmpty(withN(input.spell(input.allAxes(), "N")), Sizes.SCALAR));
        }
        if (given.fills().get(port.name()) instanceof Samples samples && samples.rows()) {
            if (!input.trySet(
                    IntStream.range(1, input.sizes.length).toArray(),
                    samples.sampleShape().sizes())) {
                throw misfit(
                        input,
                        "the shape " + samples.file().shape() + " " + samples.file(),
                        "a first axis that counts the samples, and after it the shape "
                                + withN(input.spell(input.allAxes(), "N")));
            }
            if (input.batchAxis != 0) {
                input.trySet(new int[] {0}, List.of(1L));
            }
        }
        return input;
    }

    private int settleBatch(int usual) {
        List<SizedInput> batched = Stream.concat(Stream.of(main), inputs.stream())
                .filter(input -> input.batchAxis != SizedInput.NO_BATCH_AXIS)
                .toList();
        long found = batched.stream()
                .mapToLong(input -> input.sizes[input.batchAxis])
                .filter(size -> size > 0)
                .findFirst()
                .orElse(batched.isEmpty() ? 1 : requireNonNullElse(settings.batch(), usual));
        if (batched.stream().anyMatch(input -> input.sizes[input.batchAxis] == 0)) {
            throw new BadInputException("A batch of 0 holds nothing to time. Give the batch axis a size from 1 up.");
        }
        if (settings.batch() != null && settings.batch() != found) {
            boolean setByUser =
                    !batched.isEmpty() && main.axes.get(main.batchAxis).isFree();
            throw misfit(
                    main,
                    "batch=" + settings.batch() + (setByUser ? " with these inputs" : ""),
                    "-p batch=" + found + ", or leave batch unset");
        }
        batched.forEach(input -> input.trySet(new int[] {input.batchAxis}, List.of(found)));
        return (int) Math.min(found, Integer.MAX_VALUE);
    }

    private void shareNamedSizes() {
        forEachNamedAxis((input, axis) -> {
            if (input.sizes[axis] != SizedInput.OPEN) {
                named.putIfAbsent(input.axes.get(axis).name(), input.sizes[axis]);
            }
        });
        forEachNamedAxis((input, axis) -> {
            if (input.sizes[axis] == SizedInput.OPEN) {
                input.sizes[axis] = named.getOrDefault(input.axes.get(axis).name(), SizedInput.OPEN);
            }
        });
    }

    /** Some exporters give one name to unrelated axes, which is harmless only while no axis is fixed by its name. */
    private void checkNames(Map<String, Long> setByUser) {
        forEachNamedAxis((input, axis) -> {
            String name = input.axes.get(axis).name();
            long size = named.getOrDefault(name, input.sizes[axis]);
            if (size != input.sizes[axis] && (settings.shapes() == ShapeMode.STATIC || setByUser.containsKey(name))) {
                throw new BadInputException("The model's axis '" + name + "' is given both " + size + " and "
                        + input.sizes[axis] + ". Give it one size"
                        + (setByUser.containsKey(name) ? "." : ", or use -p shapes=dynamic."));
            }
        });
    }

    private void forEachNamedAxis(ObjIntConsumer<SizedInput> action) {
        for (SizedInput input : inputs) {
            IntStream.of(input.allAxes())
                    .filter(axis -> input.axes.get(axis).isNamed())
                    .forEach(axis -> action.accept(input, axis));
        }
    }

    private static String withN(String text) {
        return text.contains("N") ? text + ", with a size for N" : text;
    }

    private static BadInputException misfit(SizedInput input, String given, String fix) {
        return new BadInputException("The model's input '" + input.port.name() + "' is " + input.port.describeAxes()
                + ", which " + given + " does not fit. Use " + fix + ".");
    }
}
