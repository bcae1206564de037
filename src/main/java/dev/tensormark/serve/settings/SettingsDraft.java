package dev.tensormark.serve.settings;

import static java.util.stream.Collectors.joining;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.serve.picture.PicturePreparation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Collects {@link Settings} one value at a time. The builder, the settings file and the benchmarks' parameters all go through it. */
public final class SettingsDraft {
    private @Nullable Path modelFile;
    private EngineName engine = EngineName.ONNXRUNTIME;
    private String device = Settings.CPU;
    private Precision precision = Precision.F32;
    private @Nullable Integer threads;
    private EngineOptions options = EngineOptions.parse(Values.AUTO);
    private ShapeMode shapes = ShapeMode.STATIC;
    private @Nullable Integer batch;
    private @Nullable Shape shape;
    private @Nullable Integer maxLength;
    private String inputs = Values.AUTO;
    private int streams = 1;
    private boolean besideOthers;
    private Duration delay = Duration.ZERO;
    private int queue = 1024;
    private double tolerance = 0.01;
    private final Map<String, PicturePreparation> pictures = new HashMap<>();
    private @Nullable Path tokenizer;
    private boolean truncate;

    /**
     * Sets a value as a user typed it.
     *
     * @throws BadInputException if it is wrong in itself
     */
    public SettingsDraft set(String name, String value) {
        switch (name) {
            case "engine" -> engine = Values.choice(name, value, EngineName.class);
            case "device" -> device = parseDevice(value);
            case "precision" -> precision = Values.choice(name, value, Precision.class);
            case "threads" -> threads = Values.threads(value);
            case "options" -> options = EngineOptions.parse(value);
            case "shapes" -> shapes = Values.choice(name, value, ShapeMode.class);
            case "batch" -> batch = isAuto(value) ? null : Values.wholeNumber(name, value, 1, 1_000_000);
            case "shape" -> shape = isAuto(value) ? null : Sizes.parseShape(value);
            case "maxLength" -> maxLength = Values.wholeNumber(name, value, 1, 999_999_999);
            case "inputs" -> inputs = tidy(value);
            case "streams" -> streams = Values.wholeNumber(name, value, 1, 1024);
            case "besideOthers" -> besideOthers = Values.flag(name, value);
            case "delayMillis" -> delay = Duration.ofNanos(Math.round(1e6 * Values.number(name, value, 0, 60_000)));
            case "queue" -> queue = Values.wholeNumber(name, value, 1, 1_000_000);
            case "tolerance" -> tolerance = Values.number(name, value, 0, 1);
            case "truncate" -> truncate = Values.flag(name, value);
            default -> throw new IllegalArgumentException("There is no setting " + name + ".");
        }
        return this;
    }

    /** Null for the built-in model. */
    public SettingsDraft model(@Nullable Path file) {
        modelFile = file;
        return this;
    }

    public SettingsDraft tokenizer(Path file) {
        tokenizer = file;
        return this;
    }

    public SettingsDraft pictures(String input, String options) {
        pictures.put(input, PicturePreparation.parse(options));
        return this;
    }

    public Settings toSettings() {
        return new Settings(
                modelFile,
                engine,
                device,
                precision,
                threads,
                options,
                new Sizes(shapes, batch, shape, maxLength, inputs),
                new Sharing(streams, besideOthers, delay, queue, tolerance),
                new Preparation(pictures, tokenizer, truncate));
    }

    private static boolean isAuto(String text) {
        return Values.fold(text).equals(Values.AUTO);
    }

    private static String parseDevice(String text) {
        String device = Values.fold(text);
        if (Settings.DEVICE_KINDS.contains(device)
                || device.equals(Settings.ALL_DEVICES)
                || device.matches("(gpu|npu)\\.[0-9]{1,4}")) {
            return device;
        }
        List<String> valid = Stream.concat(Settings.DEVICE_KINDS.stream(), Stream.of(Settings.ALL_DEVICES))
                .toList();
        throw new BadInputException(Values.unknown("device", text, valid) + " The devices command lists those here.");
    }

    /** The {@code inputs} parameter in its usual spelling. */
    private static String tidy(String inputs) {
        String joined = Stream.of(StringUtils.split(inputs, ';'))
                .map(entry -> entry.strip().replaceFirst("\\s*=\\s*", "="))
                .filter(entry -> !entry.isEmpty())
                .collect(joining(";"));
        return joined.isEmpty() || isAuto(joined) ? Values.AUTO : UserPaths.withoutHome(joined);
    }
}
