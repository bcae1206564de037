package dev.tensormark.serve.input;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.MetricGan;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.picture.PicturePreparation;
import dev.tensormark.serve.settings.Preparation;
import dev.tensormark.serve.settings.Settings;
import dev.tensormark.serve.text.TokenizerFiles;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The {@code inputs} parameter, read against a model's inputs. Each map is by name. */
public record InputSettings(Map<String, Shape> shapes, Map<String, Fill> fills, Map<String, Long> dimensions) {
    private static final String EACH = "each:";

    private static final String PREVIOUS = "previous:";
    private static final String NUMBER = "[+-]?(?:\\d+(?:\\.\\d+)?|\\.\\d+)(?:e[+-]?\\d+)?";
    private static final Pattern RANGE = Pattern.compile("(" + NUMBER + ")(?:\\s*\\.\\.\\s*(" + NUMBER + "))?");
    private static final String FORMS =
            "Give NAME=VALUE pairs joined by ';', where a value is a shape (2x128), a constant (16000), a range (0..99), a .npy or .npz file, each:FILE for many samples, pictures:FOLDER, sound:PATH, text:FILE, previous:OUTPUT for state, or a named axis's size.";

    public static InputSettings parse(String tidied, List<Port> inputs) {
        InputSettings settings = new InputSettings(new HashMap<>(), new TreeMap<>(), new HashMap<>());
        if (!tidied.equals(Values.AUTO)) {
            for (String entry : StringUtils.split(tidied, ';')) {
                if (entry.indexOf('=') < 1) {
                    throw new BadInputException(
                            "inputs cannot take '" + entry + "'. " + FORMS + " JMH cuts -p values at commas.");
                }
                settings.add(StringUtils.substringBefore(entry, '='), StringUtils.substringAfter(entry, '='), inputs);
            }
        }
        return settings;
    }

    /** That of the settings, and what the inputs that take pictures or texts add to it. */
    Preparation preparation(Settings settings) {
        Map<String, PicturePreparation> pictures =
                new HashMap<>(settings.preparation().pictures());
        Path tokenizer = settings.preparation().tokenizer();
        boolean truncate = settings.preparation().truncate();
        for (Map.Entry<String, Fill> input : fills.entrySet()) {
            if (input.getValue() instanceof Recorded files && files.kind() == Recorded.Kind.PICTURES) {
                pictures.putIfAbsent(input.getKey(), PicturePreparation.of(files.options()));
            } else if (input.getValue() instanceof Recorded file && file.kind() == Recorded.Kind.TEXT) {
                tokenizer = tokenizer != null ? tokenizer : tokenizerFor(file, settings.modelFile());
                if (!file.options().getOrDefault("truncate", "").isEmpty()) {
                    throw new BadInputException("truncate takes no value. Set the limit with -p shape=N.");
                }
                truncate |= file.options().containsKey("truncate");
            }
        }
        return new Preparation(pictures, tokenizer, truncate);
    }

    private static Path tokenizerFor(Recorded texts, @Nullable Path model) {
        String named = texts.options().get("tokenizer");
        return named != null
                ? TokenizerFiles.locate(named, System.getenv())
                : TokenizerFiles.beside(requireNonNullElse(model, Path.of(MetricGan.NAME)));
    }

    private void add(String typed, String value, List<Port> inputs) {
        String name = known(typed, inputs);
        Port input = inputs.stream()
                .filter(port -> port.name().equals(name))
                .findFirst()
                .orElse(null);
        String folded = Values.fold(value);
        Matcher range = RANGE.matcher(folded.equals("true") ? "1" : folded.equals("false") ? "0" : folded);
        Matcher named = NpyFile.NAMED.matcher(folded.startsWith(EACH) ? value.substring(EACH.length()) : value);
        Optional<Recorded> recorded = Recorded.parse(value);
        if (input == null) {
            putOnce(dimensions, name, (long) Values.wholeNumber("The size of " + name, value, 0, 999_999_999));
        } else if (folded.startsWith(PREVIOUS)) {
            putOnce(
                    fills,
                    name,
                    new Fill.Previous(value.substring(PREVIOUS.length()).strip()));
        } else if (recorded.isPresent()) {
            putOnce(fills, name, recorded.get());
        } else if (named.matches()) {
            NpyFile file = NpyFile.open(UserPaths.parse(named.group(1)), named.group(2), input);
            Samples samples = folded.startsWith(EACH) ? Samples.of(file, input) : null;
            putOnce(fills, name, requireNonNullElse(samples, file));
            if (samples == null || !samples.rows()) {
                putOnce(shapes, name, samples == null ? file.shape() : samples.sampleShape());
            }
        } else if (range.matches()) {
            putOnce(fills, name, range(input, range));
        } else if (folded.matches("[0-9(\\[][0-9x×,()\\[\\]\\s]*")) {
            putOnce(shapes, name, Shape.parseWithEmptyAxes(value));
        } else {
            throw new BadInputException("inputs cannot take '" + value + "' for " + name + ". " + FORMS);
        }
    }

    /** The model's own spelling of an input or a named axis. */
    private static String known(String typed, List<Port> inputs) {
        Stream<String> axes = inputs.stream()
                .flatMap(input -> requireNonNullElse(input.axes(), List.<Port.Axis>of()).stream())
                .filter(Port.Axis::isNamed)
                .map(Port.Axis::name);
        List<String> names =
                Stream.concat(inputs.stream().map(Port::name), axes).distinct().toList();
        List<String> alike = names.contains(typed)
                ? List.of(typed)
                : names.stream().filter(typed::equalsIgnoreCase).toList();
        if (alike.size() != 1) {
            throw new BadInputException(Values.unknown("input or axis", typed, names));
        }
        return alike.get(0);
    }

    private static Fill range(Port input, Matcher bounds) {
        ElementType type = requireNonNull(input.type());
        double low = Double.parseDouble(bounds.group(1));
        double high = bounds.group(2) == null ? low : Double.parseDouble(bounds.group(2));
        if (low > high || !type.holds(low) || !type.holds(high)) {
            throw new BadInputException("The " + type + " input '" + input.name() + "' cannot take " + bounds.group()
                    + ". Give values of that type, the lower first.");
        }
        return new Fill.Range(low, high, !type.isFloating());
    }

    private static <T> void putOnce(Map<String, T> settings, String name, T value) {
        T earlier = settings.putIfAbsent(name, value);
        if (earlier != null && !earlier.equals(value)) {
            throw new BadInputException(
                    "inputs sets " + name + " twice, to " + earlier + " and to " + value + ". Keep one.");
        }
    }
}
