package dev.tensormark.serve.graph;

import dev.tensormark.common.Shape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import onnx.Onnx.GraphProto;
import onnx.Onnx.TensorProto;
import onnx.Onnx.ValueInfoProto;

/** An input with a stored value is either a weight that an exporter listed, or a setting that a caller may give. */
public final class ListedWeights {
    private static final int LARGEST_SETTING = 4;
    private static final Pattern HAS_WEIGHTS =
            Pattern.compile("Conv.*|Gemm|MatMul|.*Normalization|PRelu|LSTM|GRU|RNN|.*QuantizeLinear|DequantizeLinear");
    /** As exporters name what no person has named. */
    private static final Pattern GENERATED_NAME = Pattern.compile("(?i).*([./]|::|weight|bias|const|\\d{2}).*|\\d+");

    private ListedWeights() {}

    /** A setting is a few values under a name that a person chose, and is no layer's parameter. Before format 4 there are none. */
    public static List<String> in(GraphProto graph, long formatVersion) {
        Map<String, TensorProto> stored = new HashMap<>();
        graph.getInitializerList().forEach(tensor -> stored.put(tensor.getName(), tensor));
        Set<String> parameters = graph.getNodeList().stream()
                .filter(node -> HAS_WEIGHTS.matcher(node.getOpType()).matches())
                .flatMap(node -> node.getInputList().stream().skip(1))
                .collect(Collectors.toSet());
        return graph.getInputList().stream()
                .map(ValueInfoProto::getName)
                .filter(name -> stored.containsKey(name)
                        && (formatVersion < 4
                                || parameters.contains(name)
                                || GENERATED_NAME.matcher(name).matches()
                                || new Shape(stored.get(name).getDimsList()).elements() > LARGEST_SETTING))
                .toList();
    }
}
