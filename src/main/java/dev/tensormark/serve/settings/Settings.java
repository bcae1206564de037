package dev.tensormark.serve.settings;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.serve.graph.MetricGan;
import dev.tensormark.serve.machine.Host;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a model is run, in a service or in a benchmark.
 *
 * @param modelFile null for the built-in model
 * @param threads for each stream; null to share the usable cores out among the streams
 * @param sizes of the inputs
 * @param sharing how calls from many threads are served
 * @param preparation how pictures and texts become inputs
 */
public record Settings(
        @Nullable Path modelFile,
        EngineName engine,
        String device,
        Precision precision,
        @Nullable Integer threads,
        EngineOptions options,
        Sizes sizes,
        Sharing sharing,
        Preparation preparation) {
    public static final String CPU = "cpu";
    public static final String ALL_DEVICES = "all";
    public static final List<String> DEVICE_KINDS = List.of(CPU, "gpu", "npu", "cuda");

    /** Null for the built-in model's name. */
    public static @Nullable Path parseModel(String text) {
        if (text.isBlank()) {
            throw new BadInputException("model is empty. Give the path of a model file, or " + MetricGan.NAME + ".");
        }
        return Values.fold(text).equals(MetricGan.NAME) ? null : UserPaths.parse(text);
    }

    public Settings on(String otherDevice) {
        return new Settings(modelFile, engine, otherDevice, precision, threads, options, sizes, sharing, preparation);
    }

    public Settings with(Sizes otherSizes, Preparation otherPreparation) {
        return new Settings(
                modelFile, engine, device, precision, threads, options, otherSizes, sharing, otherPreparation);
    }

    public Settings sized(@Nullable Integer batch, @Nullable Shape shape) {
        return with(new Sizes(sizes.shapes(), batch, shape, sizes.maxLength(), sizes.inputs()), preparation);
    }

    public void checkOneDevice() {
        if (device.equals(ALL_DEVICES)) {
            throw new BadInputException("device=all works only with run and ab. Name one device, as in device=cpu.");
        }
    }

    /** Always explicit, since ONNX Runtime would size its pool from the host and not from a container's quota. */
    public int threadCount() {
        return threads == null ? Math.max(1, Host.usableCores() / sharing.streams()) : threads;
    }
}
