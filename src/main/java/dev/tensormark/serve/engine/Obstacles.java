package dev.tensormark.serve.engine;

import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.settings.EngineName;
import dev.tensormark.serve.settings.Precision;
import dev.tensormark.serve.settings.Settings;
import dev.tensormark.serve.settings.ShapeMode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is known to stop a case before its model is loaded. */
public final class Obstacles {
    private Obstacles() {}

    /** Why the case cannot run with these devices, or null if nothing is known to stop it. */
    public static @Nullable String to(Settings settings, List<Port> inputs, List<EngineDevice> known) {
        String wanted = settings.device();
        // Where a machine has several of a kind, they are numbered and the bare name means the first.
        Optional<EngineDevice> found = known.stream()
                .filter(device -> device.device().equals(wanted)
                        || device.device().equals(wanted + ".0")
                        || wanted.equals(device.device() + ".0")
                        || device.version() == null)
                .findFirst();
        if (found.isEmpty()) {
            return settings.engine() + " has no device " + wanted + " here. The devices command lists those it has.";
        }
        if (!found.get().available()) {
            return found.get().description();
        }
        if (settings.engine() == EngineName.ONNXRUNTIME
                && settings.modelFile() != null
                && ModelFile.isIr(settings.modelFile())) {
            return "ONNX Runtime cannot read OpenVINO's IR format.";
        }
        if (settings.engine() == EngineName.ONNXRUNTIME
                && (settings.precision() == Precision.BF16 || settings.precision() == Precision.F16)) {
            return "ONNX Runtime computes in the model's own types and has no " + settings.precision() + " setting.";
        }
        if (settings.engine() == EngineName.ONNXRUNTIME
                && inputs.stream()
                        .anyMatch(input -> input.axes() != null && input.axes().contains(Port.Axis.ZERO_FOR_FREE))) {
            return "The model's batch axis is written as 0, which ONNX Runtime takes as empty and not as free. Export it with a name for that axis (dim_param).";
        }
        if (settings.precision() == Precision.INT8 && settings.engine() == EngineName.OPENVINO) {
            return "OpenVINO has no int8 kernels for dynamic quantization, and would compute in floats. It runs a model that was quantized with calibration data.";
        }
        if (settings.precision() == Precision.INT8 && !wanted.equals(Settings.CPU)) {
            return "ONNX Runtime runs dynamic int8 on the CPU only.";
        }
        if (wanted.startsWith("npu")
                && (settings.precision() == Precision.F32 || settings.precision() == Precision.BF16)) {
            return "An NPU has no " + settings.precision() + " arithmetic. Use -p precision=f16 or auto.";
        }
        if (wanted.startsWith("npu") && settings.sizes().shapes() == ShapeMode.DYNAMIC) {
            return "An NPU needs fixed sizes. Use -p shapes=static.";
        }
        if (settings.sizes().shapes() == ShapeMode.DYNAMIC && inputs.stream().allMatch(Port::isFixed)) {
            return "The model's inputs have a fixed size, so there is no dynamic form of it to time.";
        }
        return settings.options().obstacle(settings.engine());
    }
}
