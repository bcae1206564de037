package dev.tensormark.workload.inference.engine;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import dev.tensormark.workload.Shape;
import dev.tensormark.workload.WorkloadException;
import dev.tensormark.workload.inference.model.ElementType;
import dev.tensormark.workload.inference.model.ModelFile;
import dev.tensormark.workload.inference.model.Port;
import dev.tensormark.workload.inference.model.Tensor;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Owns a native session and the tensors that wrap the caller's buffers. */
final class OnnxRuntimeSession implements Engine.Session {
    private final OrtSession session;
    private final Engine.Placement placement;
    private final List<String> outputNames;
    private final Map<Integer, Tensor> bound;
    private final Map<String, OnnxTensor> inputs = new LinkedHashMap<>();
    private final Map<String, OnnxTensor> outputs = new LinkedHashMap<>();
    private final Set<String> unbound;
    private boolean closed;

    OnnxRuntimeSession(
            OrtSession session,
            Engine.Placement placement,
            ModelFile model,
            List<Tensor> values,
            Map<Integer, Tensor> bound)
            throws OrtException {
        this.session = session;
        this.placement = placement;
        this.bound = bound;
        outputNames = model.outputs().stream().map(Port::name).toList();
        unbound = new LinkedHashSet<>(outputNames);
        try {
            for (int i = 0; i < values.size(); i++) {
                inputs.put(model.inputs().get(i).name(), wrap(values.get(i)));
            }
            for (Map.Entry<Integer, Tensor> output : bound.entrySet()) {
                String name = outputNames.get(output.getKey());
                unbound.remove(name);
                outputs.put(name, wrap(output.getValue()));
            }
        } catch (OrtException e) {
            close();
            throw e;
        }
    }

    @Override
    public void run() {
        start().close();
    }

    @Override
    public Map<Integer, Tensor> runAndRead() {
        Map<Integer, Tensor> read = new TreeMap<>(bound);
        try (OrtSession.Result result = start()) {
            for (String name : unbound) {
                if (result.get(name).orElse(null) instanceof OnnxTensor output) {
                    ElementType type = ElementType.find(known -> known.onnxRuntime == output.getInfo().type);
                    if (type != null) {
                        read.put(
                                outputNames.indexOf(name),
                                Tensor.copyOf(
                                        type,
                                        Shape.of(output.getInfo().getShape()),
                                        output.getInfo().getNumElements() == 0
                                                ? ByteBuffer.allocate(0)
                                                : output.getByteBuffer()));
                    }
                }
            }
        }
        return read;
    }

    @Override
    public Engine.Placement placement() {
        return placement;
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        inputs.values().forEach(OnnxTensor::close);
        outputs.values().forEach(OnnxTensor::close);
        try {
            session.close();
        } catch (OrtException e) {
            throw new WorkloadException("ONNX Runtime could not close the model: " + e.getMessage());
        }
    }

    private OrtSession.Result start() {
        try {
            return session.run(inputs, unbound, outputs);
        } catch (OrtException e) {
            throw new WorkloadException(
                    "ONNX Runtime could not run the model on these inputs (model inspect suggests some): "
                            + OnnxRuntimeEngine.reason(e));
        }
    }

    private static OnnxTensor wrap(Tensor tensor) throws OrtException {
        return OnnxTensor.createTensor(
                OrtEnvironment.getEnvironment(), tensor.memory(), tensor.shape().toArray(), tensor.type().onnxRuntime);
    }
}
