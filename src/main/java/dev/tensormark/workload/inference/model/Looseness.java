package dev.tensormark.workload.inference.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import onnx.Onnx.AttributeProto;
import onnx.Onnx.GraphProto;
import onnx.Onnx.NodeProto;
import org.apache.commons.lang3.ObjectUtils;

/** Why two right answers for one output need not be equal. The later constant leaves more open. */
public enum Looseness {
    NONE,
    /** It follows the order in which an engine takes equal values. */
    TIES,
    RANDOM;

    /** For each of the graph's outputs, from the operators that feed it. Nodes come in the order of their use. */
    static List<Looseness> ofOutputs(GraphProto graph) {
        return ofOutputs(graph, new HashMap<>());
    }

    private static List<Looseness> ofOutputs(GraphProto graph, Map<String, Looseness> known) {
        for (NodeProto node : graph.getNodeList()) {
            Looseness given = Stream.concat(
                            node.getInputList().stream().map(input -> known.getOrDefault(input, NONE)),
                            node.getAttributeList().stream()
                                    .filter(AttributeProto::hasG)
                                    .flatMap(body -> ofOutputs(body.getG(), known).stream()))
                    .reduce(NONE, ObjectUtils::max);
            for (int i = 0; i < node.getOutputCount(); i++) {
                if (!node.getOutput(i).isEmpty()) {
                    known.put(node.getOutput(i), ObjectUtils.max(given, madeBy(node.getOpType(), i)));
                }
            }
        }
        return graph.getOutputList().stream()
                .map(output -> known.getOrDefault(output.getName(), NONE))
                .toList();
    }

    private static Looseness madeBy(String operator, int output) {
        if (operator.matches("Random.*|Multinomial|Bernoulli")) {
            return RANDOM;
        }
        return operator.equals("TopK") && output == 1 ? TIES : NONE;
    }
}
