package dev.tensormark.workload.inference.input;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.workload.device.Host;
import dev.tensormark.workload.inference.model.MetricGan;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of one inference case, read and checked.
 *
 * @param batch null to follow the model
 * @param shape null to follow the model
 * @param threads null for one thread a usable core
 * @param modelFile null for the built-in model
 * @param referenceFile the model to check against, or null for the model itself
 * @param score {@code auto} for none, a {@link NamedScore}, or a command
 * @param sharesCores whether other streams run beside this one
 */
public record InferenceCase(
        EngineName engine,
        String device,
        @Nullable Integer batch,
        @Nullable Shape shape,
        @Nullable Integer threads,
        Precision precision,
        ShapeMode shapes,
        @Nullable Path modelFile,
        String inputs,
        @Nullable Path referenceFile,
        EngineOptions options,
        String score,
        boolean sharesCores) {
    /** The shape of a row that is one value. */
    static final String SCALAR = "scalar";

    public static final String CPU = "cpu";
    public static final String ALL_DEVICES = "all";
    public static final List<String> DEVICE_KINDS = List.of(CPU, "gpu", "npu", "cuda");

    private static final int MAX_BATCH = 1_000_000;

    public static InferenceCase parse(Map<String, String> params) {
        String batch = params.getOrDefault("batch", Values.AUTO);
        return new InferenceCase(
                Values.choice("engine", params.getOrDefault("engine", "onnxruntime"), EngineName.class),
                parseDevice(params.getOrDefault("device", CPU)),
                Values.fold(batch).equals(Values.AUTO) ? null : Values.wholeNumber("batch", batch, 1, MAX_BATCH),
                parseShape(params.getOrDefault("shape", Values.AUTO)),
                Values.threads(params.getOrDefault("threads", Values.AUTO)),
                Values.choice("precision", params.getOrDefault("precision", "f32"), Precision.class),
                Values.choice("shapes", params.getOrDefault("shapes", "static"), ShapeMode.class),
                parseModel(params.getOrDefault("model", MetricGan.NAME)),
                InputSettings.tidy(params.getOrDefault("inputs", Values.AUTO)),
                parseReference(params.getOrDefault("reference", Values.AUTO)),
                EngineOptions.parse(params.getOrDefault("options", Values.AUTO)),
                parseScore(params.getOrDefault("score", Values.AUTO)),
                CameraCase.parse(params).streams() > 1 || params.containsKey(CameraCase.BESIDE_OTHERS));
    }

    static String spell(Shape shape) {
        return shape.sizes().isEmpty() ? SCALAR : shape.toString();
    }

    /** The values in their usual spelling, which {@link #parse} reads back to an equal case. */
    public Map<String, String> toParams() {
        Map<String, String> params = new TreeMap<>(Map.of(
                "engine",
                engine.toString(),
                "device",
                device,
                "batch",
                batch == null ? Values.AUTO : batch.toString(),
                "shape",
                shape == null ? Values.AUTO : spell(shape),
                "inputs",
                inputs,
                "threads",
                threads == null ? Values.AUTO : threads.toString(),
                "precision",
                precision.toString(),
                "shapes",
                shapes.toString(),
                "model",
                modelFile == null ? MetricGan.NAME : spell(modelFile)));
        params.put("reference", referenceFile == null ? Values.AUTO : spell(referenceFile));
        params.put("options", options.toString());
        params.put("score", score);
        return params;
    }

    public InferenceCase on(String otherDevice) {
        return with(otherDevice, batch, shape);
    }

    public InferenceCase sized(@Nullable Integer otherBatch, @Nullable Shape otherShape) {
        return with(device, otherBatch, otherShape);
    }

    private InferenceCase with(String device, @Nullable Integer batch, @Nullable Shape shape) {
        return new InferenceCase(
                engine,
                device,
                batch,
                shape,
                threads,
                precision,
                shapes,
                modelFile,
                inputs,
                referenceFile,
                options,
                score,
                sharesCores);
    }

    public void checkOneDevice() {
        if (device.equals(ALL_DEVICES)) {
            throw new BadInputException("device=all works only with run and ab. Name one device, as in device=cpu.");
        }
    }

    /** Always explicit, since ONNX Runtime would size its pool from the host and not from a container's quota. */
    public int threadCount() {
        return threads == null ? Host.usableCores() : threads;
    }

    private static @Nullable Shape parseShape(String text) {
        return switch (Values.fold(text)) {
            case Values.AUTO -> null;
            case SCALAR -> Shape.of();
            default -> Shape.parse(text);
        };
    }

    private static String parseScore(String text) {
        String word = Values.fold(text);
        return word.isEmpty() || word.equals(Values.AUTO)
                ? Values.AUTO
                : NamedScore.parse(text).map(NamedScore::toString).orElseGet(() -> UserPaths.withoutHome(text.strip()));
    }

    private static String parseDevice(String text) {
        String device = Values.fold(text);
        if (DEVICE_KINDS.contains(device) || device.equals(ALL_DEVICES) || device.matches("(gpu|npu)\\.[0-9]{1,4}")) {
            return device;
        }
        List<String> valid =
                Stream.concat(DEVICE_KINDS.stream(), Stream.of(ALL_DEVICES)).toList();
        throw new BadInputException(Values.unknown("device", text, valid) + " The devices command lists those here.");
    }

    private static @Nullable Path parseModel(String text) {
        if (text.isBlank()) {
            throw new BadInputException("model is empty. Give the path of a model file, or " + MetricGan.NAME + ".");
        }
        return Values.fold(text).equals(MetricGan.NAME) ? null : UserPaths.parse(text);
    }

    private static @Nullable Path parseReference(String text) {
        if (text.isBlank() || Values.fold(text).equals(Values.AUTO)) {
            return null;
        }
        // The built-in model's file is made only in a process that needs it.
        return requireNonNullElse(parseModel(text), Path.of(MetricGan.NAME));
    }

    private static String spell(Path file) {
        return UserPaths.withoutHome(file.toString());
    }
}
