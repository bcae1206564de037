package dev.tensormark.workload.inference;

import static java.util.Objects.requireNonNull;

import dev.tensormark.device.Host;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.Shape;
import dev.tensormark.workload.UserPaths;
import dev.tensormark.workload.Values;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of one inference case, read and checked.
 *
 * @param threads null for one thread a usable core
 * @param modelFile null for the built-in model
 */
record InferenceCase(
        EngineName engine,
        String device,
        int batch,
        Shape shape,
        @Nullable Integer threads,
        Precision precision,
        ShapeMode shapes,
        @Nullable Path modelFile) {

    static final String CPU = "cpu";
    static final String ALL_DEVICES = "all";
    static final List<String> DEVICE_KINDS = List.of(CPU, "gpu", "npu", "cuda");

    private static final int MAX_BATCH = 1_000_000;

    static InferenceCase parse(Map<String, String> params) {
        Function<String, String> value = name -> requireNonNull(params.get(name), name);
        InferenceCase parsed = new InferenceCase(
                Values.choice("engine", value.apply("engine"), EngineName.class),
                parseDevice(value.apply("device")),
                Values.wholeNumber("batch", value.apply("batch"), 1, MAX_BATCH),
                Shape.parse(value.apply("shape")),
                Values.threads(value.apply("threads")),
                Values.choice("precision", value.apply("precision"), Precision.class),
                Values.choice("shapes", value.apply("shapes"), ShapeMode.class),
                parseModel(value.apply("model")));
        if (parsed.inputShape().elements() > Tensor.MAX_ELEMENTS) {
            throw new BadInputException(Tensor.tooLarge(parsed.inputShape()));
        }
        return parsed;
    }

    /** The values in their usual spelling, which {@link #parse} reads back to an equal case. */
    Map<String, String> toParams() {
        return Map.of(
                "engine", engine.toString(),
                "device", device,
                "batch", String.valueOf(batch),
                "shape", shape.toString(),
                "threads", threads == null ? Values.AUTO : threads.toString(),
                "precision", precision.toString(),
                "shapes", shapes.toString(),
                "model", modelFile == null ? MetricGan.NAME : spell(modelFile));
    }

    InferenceCase on(String otherDevice) {
        return new InferenceCase(engine, otherDevice, batch, shape, threads, precision, shapes, modelFile);
    }

    void checkOneDevice() {
        if (device.equals(ALL_DEVICES)) {
            throw new BadInputException("device=all works only with run and ab. Name one device, as in device=cpu.");
        }
    }

    Shape inputShape() {
        return shape.batched(batch);
    }

    /** Always explicit, since ONNX Runtime would size its pool from the host and not from a container's quota. */
    int threadCount() {
        return threads == null ? Host.usableCores() : threads;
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
            throw new BadInputException("model is empty. Give the path of an ONNX file, or " + MetricGan.NAME + ".");
        }
        return Values.fold(text).equals(MetricGan.NAME) ? null : UserPaths.parse(text);
    }

    private static String spell(Path file) {
        return UserPaths.withoutHome(file.toString());
    }
}
