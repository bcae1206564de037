package dev.tensormark.serve.engine;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OnnxValue;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import dev.tensormark.common.Shape;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.graph.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Owns a native session and the tensors that wrap the caller's buffers. */
final class OnnxRuntimeSession implements Engine.Session {
    private final OrtSession session;
    private final Engine.Placement placement;
    private final List<String> outputNames;
    private final List<String> inputNames;
    private final ModelFile model;
    private final @Nullable Tensor[] latest;
    private final @Nullable Shape[] inputShapes;
    private final List<OutputCopy> copies;
    private final IdentityHashMap<Tensor, OnnxTensor> wrapped = new IdentityHashMap<>();
    private final Map<String, OnnxTensor> inputs = new LinkedHashMap<>();
    private final Map<String, OnnxTensor> outputs = new LinkedHashMap<>();
    private final Set<String> unbound;
    private final Set<String> takenAsFixed = new HashSet<>();
    private final Map<Integer, Value> others = new HashMap<>();
    private boolean readsEveryType;
    private boolean sizesVary;
    private boolean closed;

    OnnxRuntimeSession(OrtSession session, Engine.Placement placement, ModelFile model, Engine.Buffers buffers) {
        this.session = session;
        this.placement = placement;
        this.model = model;
        latest = new Tensor[model.outputs().size()];
        inputShapes = new Shape[model.inputs().size()];
        copies = Stream.generate(OutputCopy::new).limit(latest.length).toList();
        inputNames = model.inputs().stream().map(Port::name).toList();
        outputNames = model.outputs().stream().map(Port::name).toList();
        unbound = new LinkedHashSet<>(outputNames);
        // The Java binding crashes the JVM when it is handed an optional output that is empty.
        model.outputs().stream().filter(Port::isOptional).map(Port::name).forEach(unbound::remove);
        try {
            buffers.bindTo(this);
        } catch (WorkloadException e) {
            close();
            throw e;
        }
    }

    @Override
    public void run() {
        try (OrtSession.Result result = start()) {
            if (!unbound.isEmpty()) {
                List.copyOf(unbound).forEach(name -> copy(name, result));
            }
        }
    }

    private void copy(String name, OrtSession.Result result) {
        int index = outputNames.indexOf(name);
        OnnxValue value = result.get(name).orElse(null);
        Tensor copy = OnnxRuntimeValues.tensor(value, copies.get(index));
        if (copy == null) {
            if (readsEveryType) {
                others.remove(index);
                OnnxRuntimeValues.other(value).ifPresent(other -> others.put(index, other));
            }
            return;
        }
        latest[index] = copy;
        if (!sizesVary && copy.size() > 0 && model.canBind(index)) {
            bindOutput(index, copy);
            takenAsFixed.add(name);
        }
    }

    @Override
    public void readEveryType(boolean on) {
        readsEveryType = on;
    }

    @Override
    public Map<Integer, Value> values() {
        Map<Integer, Value> all = Engine.Session.super.values();
        all.putAll(others);
        return all;
    }

    @Override
    public @Nullable Tensor output(int index) {
        return latest[index];
    }

    @Override
    public int outputCount() {
        return latest.length;
    }

    @Override
    public void bindInput(int index, Tensor values) {
        inputs.put(inputNames.get(index), wrap(values));
        if (inputShapes[index] != null && !inputShapes[index].equals(values.shape())) {
            letSizesVary();
        }
        inputShapes[index] = values.shape();
    }

    @Override
    public void releaseInput(int index, Tensor values) {
        OnnxTensor handle = wrapped.remove(values);
        if (handle != null) {
            handle.close();
        }
    }

    @Override
    public void bindOutput(int index, Tensor values) {
        latest[index] = values;
        unbound.remove(outputNames.get(index));
        outputs.put(outputNames.get(index), wrap(values));
    }

    @Override
    public List<Engine.NodeTime> nodeTimes(int warmUpCalls) {
        try {
            Path trace = Path.of(session.endProfiling());
            try {
                return OnnxRuntimeProfile.read(trace, warmUpCalls);
            } finally {
                Files.deleteIfExists(trace);
            }
        } catch (OrtException | IOException e) {
            throw new WorkloadException("ONNX Runtime's profile cannot be read: " + e.getMessage()
                    + ". Check the room in the temporary folder.");
        }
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
        wrapped.values().forEach(OnnxTensor::close);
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
            if (!takenAsFixed.isEmpty()) {
                // It refuses a buffer of another size than the output's, which can follow an input's values.
                letSizesVary();
                return start();
            }
            throw new WorkloadException(
                    "ONNX Runtime could not run the model on these inputs (model inspect suggests some): "
                            + OnnxRuntimeEngine.reason(e));
        }
    }

    private void letSizesVary() {
        sizesVary = true;
        outputs.keySet().removeAll(takenAsFixed);
        unbound.addAll(takenAsFixed);
        takenAsFixed.clear();
    }

    private OnnxTensor wrap(Tensor buffer) {
        return wrapped.computeIfAbsent(buffer, tensor -> {
            try {
                return OnnxTensor.createTensor(
                        OrtEnvironment.getEnvironment(),
                        tensor.memory(),
                        tensor.shape().toArray(),
                        tensor.type().onnxRuntime);
            } catch (OrtException e) {
                throw new WorkloadException("ONNX Runtime could not take a buffer of " + tensor.shape() + ": "
                        + OnnxRuntimeEngine.reason(e));
            }
        });
    }
}
